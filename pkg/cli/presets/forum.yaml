# A forum: people who are signed in vote posts and comments up and down. docs/types.md has every setting.
# After a change, run likes deploy.
types:
  post: &votes
    reactions: {up: 1, down: -1}
    sorts: [hot, best, controversial]
    top: anyone
    # Your backend registers each post and comment. A made-up id could otherwise be voted onto the front page.
    items: known
    # Nobody may vote for their own, once your backend has set the author.
    self: false
    # Votes are secret, but moderators can see which came from one network.
    likers: nobody
    networks: true
  comment: *votes

# The login that your users already have: docs/tokens.md
# issuers:
#   - issuer: https://login.example.com
#     audience: my-site
