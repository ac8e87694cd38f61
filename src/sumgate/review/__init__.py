"""`sumgate review`: a local web app in which people check and correct the judge."""
