# A chat: people who are signed in react to messages with any emoji. docs/types.md has every setting.
# After a change, run likes deploy.
types:
  message:
    reactions: any
    several: true
    # Whoever is signed in may see who reacted.
    likers: users
    # custom: true would take names such as :party_parrot: too. Anyone who reads a message's count sees them.

# The login that your users already have: docs/tokens.md
# issuers:
#   - issuer: https://login.example.com
#     audience: my-site
