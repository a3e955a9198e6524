"""Commands, buttons and their jobs. A handler translates, calls the service and answers."""
