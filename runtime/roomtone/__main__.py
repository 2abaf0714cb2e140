from roomtone.cli import main

main()
