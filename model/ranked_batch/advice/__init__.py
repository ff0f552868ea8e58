"""Which estimator and similarity suit some labelled data (Cardoso 2012, section 4.4)."""
