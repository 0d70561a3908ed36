# The types that likes dev --demo adds. They list nothing to users: the page reads likers and rankings as a backend.
types:
  post:
    inbox: true
  message:
    reactions: any
    custom: true
    several: true
  answer:
    inbox: true
    reactions: {up: 1, down: -1}
  bookmark:
    reactions: [bookmark]
    private: true
  article:
    inbox: true
    reactions: [like, love, haha, wow]
    visitors: true
    # Each time someone signs out and likes, they are a new visitor at the same address.
    visitors_per_address: 1000
