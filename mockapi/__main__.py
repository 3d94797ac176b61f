from mockapi.cli.commands import main

main(prog_name="mockapi")
