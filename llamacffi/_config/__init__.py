"""How the server and the commands are told which models to run, and with what options."""
