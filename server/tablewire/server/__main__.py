from tablewire.server.cli import main

main(prog_name="tablewire")
