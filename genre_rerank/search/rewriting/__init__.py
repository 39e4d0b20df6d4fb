"""A preference written into an Elasticsearch or OpenSearch request, with core features alone."""
