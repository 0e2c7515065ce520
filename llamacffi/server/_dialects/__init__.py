"""Each module reads one API's requests and writes its answers."""
