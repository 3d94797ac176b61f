"""A real server for library.yaml."""

from contextlib import contextmanager
from itertools import count
from threading import Thread

from flask import Flask, request, url_for
from werkzeug.serving import make_server


def library(*, drifted=False):
    """`drifted` plants three departures from the document."""
    app, books, ids = Flask(__name__), {}, count(1)

    @app.get("/v1/books")
    def list_books():
        found = [it for it in books.values() if request.args.get("q", "") in it["title"]]
        return found, {} if drifted else {"X-Total": len(found)}  # 1: a required header is missing

    @app.post("/v1/books")
    def add_book():
        book = books[number] = {"id": (number := next(ids)), **request.json}
        return book, 201, {"Location": url_for("get_book", number=number, _external=True)}

    @app.get("/v1/books/<int:number>")
    def get_book(number):
        if number not in books:
            return {"error": "No such book."}, 404
        return books[number] | ({"pages": f"{number} or so"} if drifted else {})  # 2: a body breaks its schema

    @app.delete("/v1/books/<int:number>")
    def remove_book(number):
        del books[number]
        return ({"removed": number}, 200) if drifted else ("", 204)  # 3: a status is not declared

    return app


@contextmanager
def serving(app):
    with make_server("127.0.0.1", 0, app, threaded=True) as server:
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()
