"""One module or package per kind of actor, with its messages."""
