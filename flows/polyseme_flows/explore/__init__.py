"""The explorer: a web server in front of the services. Its page is built from flows/page."""
