# A blog: anyone can like a post, with no account. docs/types.md has every setting.
# After a change, run likes deploy.
types:
  post:
    visitors: true
    # Anyone can like an id that they make up. So add top: anyone, which lets a page list
    # the most liked posts, only together with items: known. likes top lists them for you.
