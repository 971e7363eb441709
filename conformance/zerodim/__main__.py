from zerodim.cli import main

main()
