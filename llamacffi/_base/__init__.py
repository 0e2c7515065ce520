"""What any program needs: errors, checks, files and the machine. It knows no llama.cpp."""
