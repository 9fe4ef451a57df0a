import os

# The tests start our command hundreds of times. Without bytecode, each start would compile all of it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
