"""What preferences gain on a user's own queries and relevance judgements."""
