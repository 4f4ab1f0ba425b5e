from frontend.cli.main import main

main(prog_name="outrider")
