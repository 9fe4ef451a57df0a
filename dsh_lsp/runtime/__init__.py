"""What the host's client does with a card, quirks included: values, visibility, required fields and the message."""
