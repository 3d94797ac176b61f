# Pushing the tag v1.2.3 publishes the image as 1.2.3, 1.2 and latest. docs/container.md lists the settings.
name: Publish the image

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read
  packages: write

jobs:
  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - name: See that the image builds and becomes healthy
        run: |
          docker build --tag candidate .
          docker run --detach --name candidate candidate
          timeout 30 sh -c 'until docker inspect --format "{{.State.Health.Status}}" candidate | grep -qx healthy; do sleep 1; done'
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ vars.REGISTRY_USER || github.actor }}
          password: ${{ secrets.REGISTRY_TOKEN || github.token }}
      - id: image
        uses: docker/metadata-action@v6
        with:
          images: ${{ vars.IMAGE || github.repository }}
          tags: |
            type=semver,pattern={{version}}
            type=semver,pattern={{major}}.{{minor}}
      - uses: docker/build-push-action@v7
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ steps.image.outputs.tags }}
          labels: ${{ steps.image.outputs.labels }}
