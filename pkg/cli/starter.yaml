# Every setting here is optional. Without types, signed-in users can like a post, a video or a comment.
# After a change, run likes deploy.

# The kinds of content, and how each is liked: docs/types.md
# types:
#   post:
#   message:
#     reactions: ["👍", "🎉", "❤️"]
#     several: true
#   answer:
#     reactions: {up: 1, down: -1}
#     self: false
#     items: known
#   bookmark:
#     private: true
#   article:
#     visitors: true
#     networks: true

# The login that your users already have: docs/tokens.md
# issuers:
#   - issuer: https://securetoken.google.com/my-project
#     audience: my-project
#     refuse: {firebase.sign_in_provider: anonymous}

# Addresses that hear of each like: docs/webhooks.md
# webhooks:
#   - url: https://example.com/hooks/likes
#     secret: ssm:/likes/hook
