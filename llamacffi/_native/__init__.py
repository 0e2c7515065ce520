"""llama.cpp's objects, each behind the checks that keep it from aborting."""
