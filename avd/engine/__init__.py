"""The one path from documents to results, which library, command line and daemon share."""
