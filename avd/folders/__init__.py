"""From folders to problems, labels and corpora."""
