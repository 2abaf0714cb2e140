"""Turn-taking, conversations and speech output. Private."""
