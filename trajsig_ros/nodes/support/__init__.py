"""What the nodes share: parameters, messages, subscriptions, starting and stopping."""
