from mockapi.cli import main

main(prog_name="mockapi")
