"""Where the payloads of a text are. A form cuts a file into blocks of JSON, and finds the payloads in each."""
