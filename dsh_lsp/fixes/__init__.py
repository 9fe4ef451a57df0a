"""A finding and its payload to help and a fix, on demand. Every guess at what an author meant lives here."""
