"""The service: keeps a Label Studio project serving its most useful task next."""
