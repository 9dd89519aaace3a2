"""An agent's model: what it is sent, and what is made of its replies."""
