'''One module for each command or family of commands; every module here is found by listing.

    @command
    def count(file: File, reading: Reading, output: Output) -> None:
        """Count the crosses. (The first sentence is the line in `vrviz --help`.)"""
        with working() as progress:
            crosses = open_file(file, reading, progress=progress).dataset.context.incidences
        output.print({"crosses": crosses})

`command` is in `cli.registry`, the parameter types in `cli.options`, `working` and `open_file` in
`cli.work`, and `Column` and `note` in `cli.output`. Other parameters are typer's own. Raise a
`VrvizError` for bad input. These modules load for `--help` too, so import numpy, and whatever
imports it, inside the function.
'''
