import os
import signal

# The tests start our command hundreds of times. Without bytecode, each start would compile all of it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell starts a background job with Ctrl+C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
