openapi: 3.0.3
info:
  title: Likes
  version: "1"
  license: {name: Apache-2.0}
  description: |
    Ids (item, user, author) are opaque UTF-8 strings of 1 to 256 bytes without control characters,
    compared byte for byte. Every request is safe to repeat, a removal if it has an `id`.

    A query parameter, a JSON field or a body that a route would ignore gets 400, as does a name that is repeated or in another
    letter case. In an import only that row is refused. Scripts and pages take any parameter.

    A bearer token is a JWT signed with RS256, ES256 or EdDSA, with an expiry. A bad one gets 401
    on every route. The kinds of caller are:

    - **visitor**: `Authorization: Visitor <secret>`. On a type with `visitors` they like, unlike and read their
      own flags and list. Elsewhere they are a caller with no token.
    - **user**: the token's `sub` (the claim is a setting) is the user.
    - **backend**: `scope` holds `likes/act`. It may set authors and parents, and read all. With `user=`
      it acts as anyone, and then sees what they may see. The address limit does not apply to it.
    - **moderator**: `scope` holds `likes/moderate`. Besides what it may do as a user or a backend, it may use the routes
      marked for it, and read the rankings, any item's likers and any user's list. None of this applies to a private type, or while
      they are blocked. They get 403 `admins_decision` for reversing an admin's block, lock, hiding or removal, or for 30 days
      an admin's unblock, unlock or unhiding.
    - **viewer**: `scope` holds `likes/view`, and none of the others. It is no user. It reads counts, rankings of items, history and
      the budget, but nothing of a private type or of an item that is not public. It gets 403 while its `sub` is blocked.
    - **admin**: `scope` holds `likes/admin`. It may use every route, with no limits.

    `scp`, `roles` and `permissions` count as `scope` does, and each only within its issuer's `grants`.

    On a private type only a backend learns what other people hold. Other callers get no `count`, `score`,
    `reactions` or `likers`, and 403 from likers, top, received and `of=`.

    An item that is hidden, or in a circle that the caller is not in, reads as an id that nobody has liked, and a like of it gets 404
    `unknown_item`. A backend without `user=`, and a moderator, read every item.

    Anonymous answers on a public type may be cached for a second; all others are `private, no-store`.
    Every answer has `X-Request-Id`, which finds a failed or slow request in the logs, and `X-Likes-Time`, the service's clock in Unix
    milliseconds, by which a client can correct its own before it sends `at`.
servers:
  - url: /
security:
  - bearer: []
paths:
  /v1/likes/{type}:
    put:
      operationId: like
      summary: Like an item, or change the reaction (user, visitor)
      description: >-
        On a type with `several` the reaction is added; on another it replaces the one held. A repeat, or a change
        of reaction, keeps `liked_at`. A like that a rule refuses gets 403 or 404, with a `code`. A visitor gets 503 while limits
        cannot be checked, and so does anyone on an `items: known` type while the item cannot be checked.
      security: [{bearer: []}, {visitor: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - {name: reaction, in: query, description: "One of the type's reactions, in any letter case and any skin tone; the first by default.", schema: {type: string}}
        - $ref: "#/components/parameters/at"
        - {name: author, in: query, description: "Names the author if the item has none (backend).", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: Kept, and shown to every reader.
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        "202":
          description: Queued, but the earlier state could not be known.
          content: {application/json: {schema: {$ref: "#/components/schemas/Queued"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: unlike
      summary: Withdraw a like (user, visitor)
      description: On a locked item it gets 403, with the code `locked`.
      security: [{bearer: []}, {visitor: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - {name: reaction, in: query, description: "On a type with `several`, remove this one alone. On another type whatever is held goes.", schema: {type: string}}
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: Kept, and shown to every reader.
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        "202":
          description: Queued, but the earlier state could not be known.
          content: {application/json: {schema: {$ref: "#/components/schemas/Queued"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: likes
      summary: What the user likes, newest first (user, visitor)
      security: [{}, {bearer: []}, {visitor: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - {name: of, in: query, description: "Another user, where the type's `lists` allows. A blocked user's list is empty.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/LikesPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/counts/{type}:
    get:
      operationId: counts
      summary: Counts of up to 100 items of one type (anyone)
      description: >-
        The gateway takes 10 KB of request line and headers. Use `POST /v1/counts` for long ids.
      security: [{}, {bearer: []}, {visitor: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - {name: item, in: query, required: true, schema: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Id"}}}
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: In the order asked; an unknown item has 0.
          content: {application/json: {schema: {$ref: "#/components/schemas/Counts"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/counts:
    post:
      operationId: feed
      summary: Counts of a feed of mixed types (anyone)
      description: >-
        The body may hold 256 KB.
      security: [{}, {bearer: []}, {visitor: []}]
      parameters:
        - $ref: "#/components/parameters/user"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}
      responses:
        "200":
          description: In the order asked; an unknown item has 0.
          content: {application/json: {schema: {$ref: "#/components/schemas/Counts"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/likers/{type}:
    get:
      operationId: likers
      summary: Who likes an item, newest first (user)
      description: >-
        The type's `likers` widens this to anyone, or narrows it to the item's author or to nobody.
        A like is in `total` at once, and in the list once it is stored. Visitors are in `total` and never listed.
      security: [{}, {bearer: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - {name: reaction, in: query, description: "Only those who hold it. A page may then be short, or empty, and still have `next`.", schema: {type: string}}
        - {name: among, in: query, description: "Only these users, without `limit` or `cursor`; `total` is how many of them like it.", schema: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Id"}}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/LikersPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/received/{type}:
    get:
      operationId: received
      summary: The items that the user wrote, the last named first (user)
      description: >-
        An author with very many items may get 503 until their first total has been added up. Each request takes that further.
      parameters:
        - $ref: "#/components/parameters/type"
        - {name: of, in: query, description: "For a moderator, or a backend without `user`: the author. On a private type this is the only way to read it.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ReceivedPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/top/{type}:
    get:
      operationId: top
      summary: The best items of a window, of all time, or under a parent (user)
      description: |
        The order is by `rank`, highest first, and then by id. A window of time ranks the score of the likes that began
        in it and still stand. types.md has the formula of each sort.

        A ranking has the best 1,000 items, or all the items of a parent that has at most 5,000. Only `sort=score`
        without a parent leaves out the items whose score is 0 or less.

        The type's `top` widens this to anyone or narrows it to the backend.
      security: [{}, {bearer: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - {name: window, in: query, description: "`day` by default, or `all` if a sort is given.", schema: {type: string, enum: [hour, day, week, month, all]}}
        - {name: sort, in: query, description: "Any but `score` needs `window=all`, and a type that lists it.", schema: {type: string, enum: [score, hot, best, controversial]}}
        - {name: parent, in: query, description: "Ranks only the items under this parent.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/user"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: Best first.
          content: {application/json: {schema: {$ref: "#/components/schemas/Top"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/authors/{type}:
    get:
      operationId: authors
      summary: The best 1,000 authors, by the score of all their items and then by id (user)
      description: Each pass of reconcile makes it anew. The type's `top` says who may read it.
      security: [{}, {bearer: []}]
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/user"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: Best first.
          content: {application/json: {schema: {$ref: "#/components/schemas/AuthorsPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/history/{type}:
    get:
      operationId: history
      summary: The score by day of an item, an author or a whole type (author, viewer, moderator, backend)
      description: An author may read their own and their items'. Hidden items are in no author's or type's history.
      parameters:
        - $ref: "#/components/parameters/type"
        - {name: item, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: author, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: days, in: query, description: "Only a whole type has over 30.", schema: {type: integer, minimum: 1, maximum: 365, default: 30}}
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: Each UTC day up to today, oldest first.
          content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/inbox:
    get:
      operationId: inbox
      summary: What has been liked of the user's in the last 90 days, on the types with `inbox` (user)
      parameters:
        - $ref: "#/components/parameters/user"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: One entry for each item, latest first. A page may be short and still have a next.
          content: {application/json: {schema: {$ref: "#/components/schemas/InboxPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/inbox/seen:
    put:
      operationId: markSeen
      summary: Mark the user's entries up to a time as seen (user)
      description: The mark never moves back, nor past the present.
      parameters:
        - {name: until, in: query, required: true, description: "The `at` of the latest entry that was shown.", schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/user"
      responses:
        "200":
          description: Stored.
          content: {application/json: {schema: {type: object}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/config:
    get:
      operationId: config
      summary: The types that the stack accepts, and how each is liked (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: The first reaction is the default.
          content: {application/json: {schema: {$ref: "#/components/schemas/Config"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/like-button.js:
    get:
      operationId: button
      summary: The like-button element (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: A JavaScript module.
          content: {text/javascript: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/like-picker.js:
    get:
      operationId: picker
      summary: The emoji picker, which the button loads when it is first opened (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: A JavaScript module.
          content: {text/javascript: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/like-emoji.json:
    get:
      operationId: emoji
      summary: The picker's emoji, with their English names (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: The data.
          content: {application/json: {schema: {type: array, items: {type: object}}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /console:
    get:
      operationId: console
      summary: The moderators' console (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: A page, which takes its token from the fragment, as in `/console#token=JWT`.
          content: {text/html: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /console.js:
    get:
      operationId: consoleScript
      summary: The console's script (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: A JavaScript module.
          content: {text/javascript: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /console.css:
    get:
      operationId: consoleStyle
      summary: The console's style (anyone)
      security: [{}, {bearer: []}]
      responses:
        "200":
          description: A style sheet.
          content: {text/css: {schema: {type: string}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/items/{type}:
    put:
      operationId: nameAuthor
      summary: Register an item, and set its author, parent, date or circle (backend); lock or hide it (backend, moderator)
      description: >-
        Before or after the first like. Another author or parent moves the item. What is not given stays as it is.
        A request that gives only `locked` or `hidden` does not register the item. `reason` and `act` need one of those two.
        With `circle` or `hidden`, the answer comes only once that is stored.
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - {name: author, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: parent, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - {name: created, in: query, description: "The date that `sort=hot` goes by.", schema: {$ref: "#/components/schemas/Time"}}
        - {name: circle, in: query, allowEmptyValue: true, description: "Only this circle and the author may see the item. An empty name makes it public.", schema: {type: string, maxLength: 256}}
        - {name: hidden, in: query, description: "While an item is hidden, nobody sees it.", schema: {type: boolean}}
        - {name: locked, in: query, description: "While an item is locked, its likes and unlikes are refused.", schema: {type: boolean}}
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
      responses:
        "200":
          description: Queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Authorship"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: item
      summary: What is stored of an item (backend, moderator)
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
      responses:
        "200":
          description: What has not been set is left out.
          content: {application/json: {schema: {$ref: "#/components/schemas/Item"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: deleteItem
      summary: Remove an item's likes from every list and total (admin)
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - $ref: "#/components/parameters/reason"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/circles:
    put:
      operationId: addMember
      summary: Put a user in a circle (backend)
      parameters:
        - $ref: "#/components/parameters/circle"
        - $ref: "#/components/parameters/target"
      responses:
        "200":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Membership"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: removeMember
      summary: Take a user out of a circle (backend)
      description: Their likes stay, and may be withdrawn.
      parameters:
        - $ref: "#/components/parameters/circle"
        - $ref: "#/components/parameters/target"
      responses:
        "200":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Membership"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: circles
      summary: The circles that a user is in, in no useful order (backend)
      parameters:
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, which may be short and still have `next`.
          content: {application/json: {schema: {$ref: "#/components/schemas/CirclesPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/merges:
    post:
      operationId: merge
      summary: Give one user, or one item, all that another has (admin)
      description: It cannot be undone. One that would lose likes, or show those of a private item, gets 409 `unmergeable`.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Merge"}}}
      responses:
        "202":
          description: The merge is stored, and its job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/claims:
    post:
      operationId: claim
      summary: Make a visitor's likes the user's (user)
      description: >-
        The likes keep their times. An item that both liked counts once, and a later unlike by the user stands.
        A like that a rule would refuse the user, or that a removal hides, stays the visitor's. The first claim binds the secret to its user,
        and another user's gets 409 `claimed`. A blocked user gets 403.
      parameters:
        - $ref: "#/components/parameters/user"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/blocks:
    put:
      operationId: block
      summary: Refuse a user's likes, and hide those they have (moderator)
      parameters:
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
        - name: until
          in: query
          description: When the block ends, within 100 years. Refusals stop then, and the user's likes count again by reconcile's next run.
          schema: {$ref: "#/components/schemas/Time"}
        - name: replace
          in: query
          description: Lets it shorten a block that stands. By default the longer one stays, and the job ends as `unchanged`.
          schema: {type: boolean}
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: unblock
      summary: Restore a user and their likes (moderator)
      parameters:
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: blocks
      summary: The blocked users, newest first (moderator)
      parameters:
        - {name: of, in: query, description: "Only this user, if they are blocked. It takes no `limit` or `cursor`.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/BlocksPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/author-blocks:
    put:
      operationId: blockForAuthor
      summary: Refuse a user's likes of one author's items (backend)
      description: Their earlier likes stay, and may be withdrawn.
      parameters:
        - $ref: "#/components/parameters/blocker"
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: unblockForAuthor
      summary: Let a user like an author's items again (backend)
      parameters:
        - $ref: "#/components/parameters/blocker"
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: authorBlocks
      summary: The blocks that one author has made, or those of one user, newest first (backend)
      parameters:
        - {name: author, in: query, description: "Give either this or `user`.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: user, in: query, schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, which may be short and still have `next`.
          content: {application/json: {schema: {$ref: "#/components/schemas/AuthorBlocksPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/removals:
    post:
      operationId: remove
      summary: Take some people's likes of one item out of every count and likers list (moderator)
      description: >-
        They stay out, whatever those people do next, until the removal is undone. Without an `id`, each request makes a removal of its own.
        An item that has had 100 removals gets 409.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Removal"}}}
      responses:
        "200":
          description: What a dry run found.
          content: {application/json: {schema: {$ref: "#/components/schemas/Matched"}}}
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    get:
      operationId: removal
      summary: What a removal was told to match (moderator)
      description: Its `users` leaves out those who have been erased, or who never liked the item.
      parameters:
        - {name: job, in: query, required: true, description: "The job that made the removal.", schema: {type: string}}
      responses:
        "200":
          description: Its item and its criteria.
          content: {application/json: {schema: {$ref: "#/components/schemas/Removal"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: restore
      summary: Undo a removal, even one that is still queued (moderator)
      parameters:
        - {name: job, in: query, required: true, description: "The job that made the removal.", schema: {type: string}}
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/act"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/audit:
    get:
      operationId: audit
      summary: Who did what and why in the last 400 days, newest first (moderator)
      description: A moderator is not shown the entries of a private type.
      parameters:
        - {name: user, in: query, description: "Only what was done to this user.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: item, in: query, description: "Only what was done to items with this id.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: by, in: query, description: "Only what this person did.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: act, in: query, description: "Only the entries of this act.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, which may be short and still have `next`.
          content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/undo:
    post:
      operationId: undo
      summary: Put back what stood before every entry of an act (moderator)
      description: >-
        If any has been changed since, it gets 409 `changed` and undoes none. An erasure, a deletion and a restore cannot be undone.
        The job's id is also an act, which undoes the undoing.
      parameters:
        - {name: act, in: query, required: true, description: "As the audit trail has it.", schema: {$ref: "#/components/schemas/Id"}}
        - $ref: "#/components/parameters/reason"
        - {name: rest, in: query, description: "Undo the entries that still stand, and leave the others.", schema: {type: boolean}}
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/investigate/{type}:
    get:
      operationId: investigate
      summary: Look for groups that move together among the last 500 likes to arrive on an item (moderator)
      description: It changes nothing. Likes that a block or a removal hides are not looked at.
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Time"}, description: "Only likes that arrived at or after this time."}
        - {name: until, in: query, schema: {$ref: "#/components/schemas/Time"}, description: "Only likes that arrived before this time."}
      responses:
        "200":
          description: What was found.
          content: {application/json: {schema: {$ref: "#/components/schemas/Investigation"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/suspects:
    get:
      operationId: suspects
      summary: The rising items in which a scheduled investigation found a group, the newest finding first (moderator)
      description: An item leaves the list after a week, once most of the group's likes of it no longer count, or when a later investigation finds nothing.
      responses:
        "200":
          description: At most 100 items.
          content: {application/json: {schema: {$ref: "#/components/schemas/Suspects"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/users:
    delete:
      operationId: erase
      summary: Erase a user's likes, tombstones and authorship (admin)
      description: >-
        A block survives it.
      parameters:
        - $ref: "#/components/parameters/target"
        - $ref: "#/components/parameters/reason"
      responses:
        "202":
          description: The job is queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Started"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/jobs/{id}:
    get:
      operationId: job
      summary: A job's progress, for 30 days (whoever started it, moderator)
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The job.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/import:
    post:
      operationId: import
      summary: Queue up to 1,000 rows (admin)
      description: >-
        The body may hold 2 MB. A bad row does not stop the others. Each row is queued, refused or kept out.
        A row without `at` loses to every change that has a time, so sending it again changes nothing.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
      responses:
        "200":
          description: What was queued, refused and kept out.
          content: {application/json: {schema: {$ref: "#/components/schemas/Imported"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/export:
    get:
      operationId: export
      summary: Everything, one user's data, or one item's (admin)
      parameters:
        - {name: user, in: query, description: "Only this user.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: type, in: query, description: "With `item` and without `user`: only this item.", schema: {type: string}}
        - {name: item, in: query, description: "Needs `type`. Users who hold nothing on it are left out.", schema: {$ref: "#/components/schemas/Id"}}
        - {name: format, in: query, description: "The latest format that the caller reads; a page with a row of a later one gets 400. By default every row is given.", schema: {type: integer, minimum: 1}}
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page, which may be empty before the last.
          content: {application/json: {schema: {$ref: "#/components/schemas/ExportPage"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/status:
    get:
      operationId: status
      summary: Queues, stores, reconcile and the budget (admin, viewer)
      responses:
        "200":
          description: The stack's health. A viewer gets only `budget`.
          content: {application/json: {schema: {anyOf: [{$ref: "#/components/schemas/Status"}, {$ref: "#/components/schemas/Spending"}]}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/checks:
    get:
      operationId: checks
      summary: Tries each service, script and index, for likes doctor (admin)
      responses:
        "200":
          description: What worked and what did not.
          content: {application/json: {schema: {$ref: "#/components/schemas/Checks"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/inspect/{type}:
    get:
      operationId: inspect
      summary: An item's cached count beside its stored one (admin)
      parameters:
        - $ref: "#/components/parameters/type"
        - $ref: "#/components/parameters/item"
      responses:
        "200":
          description: Both counts.
          content: {application/json: {schema: {$ref: "#/components/schemas/Inspection"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/verify:
    post:
      operationId: verify
      summary: One step of a read-only check of every counter (admin)
      description: >-
        Send `{}`, and then each answer's `state` until the report is `done`.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {state: {type: string}}}}}
      responses:
        "200":
          description: What this step checked and found.
          content: {application/json: {schema: {$ref: "#/components/schemas/VerifyStep"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/dead-letters:
    get:
      operationId: deadLetters
      summary: Messages that the consumer gave up on (admin)
      parameters:
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Some of them; they stay where they are.
          content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetters"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
  /v1/redrive:
    post:
      operationId: redrive
      summary: Send dead letters back to their queue (admin)
      parameters:
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: Unreadable ones are kept.
          content: {application/json: {schema: {$ref: "#/components/schemas/Redriven"}}}
        4XX: {$ref: "#/components/responses/Refused"}
        5XX: {$ref: "#/components/responses/Failed"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, bearerFormat: JWT}
    visitor: {type: http, scheme: visitor, description: "A secret of 22 to 64 base64url characters that the client made up at random."}
  parameters:
    type: {name: type, in: path, required: true, description: "One of the configured types; another gets 404.", schema: {type: string}}
    item: {name: item, in: query, required: true, schema: {$ref: "#/components/schemas/Id"}}
    user: {name: user, in: query, description: "Act as this user (backend).", schema: {$ref: "#/components/schemas/Id"}}
    target: {name: user, in: query, required: true, schema: {$ref: "#/components/schemas/Id"}}
    circle: {name: circle, in: query, required: true, schema: {$ref: "#/components/schemas/Id"}}
    blocker: {name: author, in: query, required: true, schema: {$ref: "#/components/schemas/Id"}}
    reason: {name: reason, in: query, description: "Why, for the audit trail. Erasing the user whom it is about blanks it.", schema: {type: string, maxLength: 1000}}
    act:
      name: act
      in: query
      description: A new id of your own making, which several requests share so that `POST /v1/undo` takes them back together. By default it is the job's id.
      schema: {$ref: "#/components/schemas/Id"}
    at:
      name: at
      in: query
      description: When the person tapped, at most 7 days ago and 5 seconds ahead. The latest tap stands.
      schema: {$ref: "#/components/schemas/Time"}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    cursor: {name: cursor, in: query, description: "The last page's `next`. It works for that list only.", schema: {type: string}}
  responses:
    Refused:
      description: >-
        400 bad input; 401 no token or a bad one; 403 not allowed, or refused by a rule; 404 no such type, job or known item;
        409 too many removals or reactions, a secret that is another's, or something that has changed; 413 a body too large; 429 over a rate limit. Nothing was queued.
      headers:
        Retry-After: {description: "Seconds to wait, on 429.", schema: {type: integer}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Failed:
      description: 503 a store or the queue is down; 500 a fault of the service. A write may or may not be queued, so send it again.
      headers:
        Retry-After: {description: "Seconds to wait, on 503.", schema: {type: integer}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Id: {type: string, minLength: 1, maxLength: 256}
    Time: {type: string, format: date-time}
    Held: {type: array, items: {type: string}, description: "Every reaction held, in the type's order. `reaction` is the newest of them."}
    Score: {type: integer, format: int64, description: "The sum of each reaction's count times its weight."}
    Problem:
      type: object
      description: RFC 9457.
      required: [title, status, detail]
      properties:
        title: {type: string}
        status: {type: integer, format: int64, minimum: 0}
        detail: {type: string, description: "The cause."}
        code:
          type: string
          enum: [self, unknown_item, locked, blocked, blocked_by_author, full, claimed, changed, admins_decision, unmergeable]
          description: The rule that refused the request, if one did. `unknown_item` comes with 404, `full`, `claimed`, `changed` and `unmergeable` with 409, and the others with 403.
        now: {$ref: "#/components/schemas/Recount"}
    Recount:
      type: object
      description: How a removal or an undoing stands, with the code `changed`.
      required: [matched]
      properties:
        matched: {type: integer, minimum: 0, description: "The likes that the removal would take, or the act's entries that can still be undone."}
        more: {type: boolean, description: "The item has older likes, which were not counted."}
        as_of: {type: string, format: date-time, description: "When the likes were counted. Send it back, so that later ones do not change the number again."}
        changed: {type: integer, minimum: 1, description: "The act's other entries."}
    Result:
      type: object
      required: [item, liked, changed]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        liked: {type: boolean, description: "The state that stands."}
        reaction: {type: string}
        held: {$ref: "#/components/schemas/Held"}
        count: {type: integer, format: int64, minimum: 0, description: "People. Absent, with `score` and `reactions`, on a private type only."}
        score: {$ref: "#/components/schemas/Score"}
        reactions: {type: object, additionalProperties: {type: integer, minimum: 1}}
        changed: {type: boolean, description: "False for a repeat or a stale request."}
    Queued:
      type: object
      required: [item, liked]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        liked: {type: boolean, description: "The state that was asked for."}
        reaction: {type: string}
        held: {$ref: "#/components/schemas/Held"}
    Ref:
      type: object
      required: [type, item]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
    Feed:
      type: object
      required: [items]
      properties:
        items: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Ref"}}
        likers: {type: integer, minimum: 0, maximum: 5, description: "How many of each item's newest likers to add."}
    Count:
      type: object
      required: [type, item]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        count: {type: integer, format: int64, minimum: 0, description: "People. Absent, with `score` and `reactions`, on a private type only."}
        score: {$ref: "#/components/schemas/Score"}
        reactions: {type: object, additionalProperties: {type: integer, minimum: 1}}
        liked: {type: boolean, description: "Present with a user, or a visitor on a type that takes visitors."}
        reaction: {type: string}
        held: {$ref: "#/components/schemas/Held"}
        likers: {type: array, items: {$ref: "#/components/schemas/Id"}, description: "Present where asked for and visible."}
        locked: {type: boolean, description: "Present while the item's likes and unlikes are refused."}
    Counts:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Count"}}
    Like:
      type: object
      required: [item, reaction, held, liked_at]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        reaction: {type: string}
        held: {$ref: "#/components/schemas/Held"}
        liked_at: {$ref: "#/components/schemas/Time"}
    LikesPage:
      type: object
      required: [total, items]
      properties:
        total: {type: integer, format: int64, minimum: 0}
        items: {type: array, items: {$ref: "#/components/schemas/Like"}}
        next: {type: string, description: "Absent on the last page."}
    Liker:
      type: object
      required: [user, reaction, held, liked_at]
      properties:
        user: {$ref: "#/components/schemas/Id"}
        reaction: {type: string}
        held: {$ref: "#/components/schemas/Held"}
        liked_at: {$ref: "#/components/schemas/Time"}
    LikersPage:
      type: object
      required: [total, users]
      properties:
        total: {type: integer, format: int64, minimum: 0}
        users: {type: array, items: {$ref: "#/components/schemas/Liker"}}
        next: {type: string, description: "Absent on the last page."}
    Received:
      type: object
      required: [item, count, score, unlikes]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        count: {type: integer, format: int64, minimum: 0}
        score: {$ref: "#/components/schemas/Score"}
        unlikes: {type: integer, format: int64, minimum: 0, description: "Stored likes that their users later withdrew."}
    ReceivedPage:
      type: object
      required: [total, score, items]
      properties:
        total: {type: integer, format: int64, minimum: 0, description: "The stored likes of all the user's items."}
        score: {$ref: "#/components/schemas/Score"}
        items: {type: array, items: {$ref: "#/components/schemas/Received"}}
        next: {type: string, description: "Absent on the last page."}
    Ranked:
      type: object
      required: [item, score]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        score: {$ref: "#/components/schemas/Score"}
        count: {type: integer, format: int64, minimum: 0, description: "Present with `window=all`."}
        rank: {type: number, format: double, description: "What the sort orders by. Present with `window=all`."}
    AuthorsPage:
      type: object
      required: [authors]
      properties:
        authors: {type: array, items: {$ref: "#/components/schemas/Author"}}
        next: {type: string, description: "Absent on the last page."}
        made_at: {type: string, format: date-time, description: "When the pass that made the ranking began. Absent before the first."}
    Author:
      type: object
      required: [author, score, count]
      properties:
        author: {$ref: "#/components/schemas/Id"}
        score: {$ref: "#/components/schemas/Score"}
        count: {type: integer, format: int64, minimum: 0}
    Top:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Ranked"}}
        partial: {type: boolean, description: "The ranking may lack items for now. G5 in guarantees.md says when."}
        next: {type: string, description: "Absent on the last page."}
    History:
      type: object
      required: [days]
      properties:
        days: {type: array, items: {$ref: "#/components/schemas/DayScore"}}
        as_of: {type: string, format: date-time, description: "Later likes are not in it. A whole type has none until the first daily check."}
    DayScore:
      type: object
      required: [day, score]
      properties:
        day: {type: string, format: date}
        score: {type: integer, format: int64, description: "Of the likes that began on that day and still stand."}
    InboxPage:
      type: object
      required: [unseen, entries]
      properties:
        unseen: {type: integer, minimum: 0, maximum: 50, description: "Counts the entries of all pages, up to 50."}
        entries: {type: array, items: {$ref: "#/components/schemas/InboxEntry"}}
        next: {type: string, description: "Absent on the last page."}
    InboxEntry:
      type: object
      required: [type, item, at, seen, count, users]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        parent: {$ref: "#/components/schemas/Id"}
        at: {type: string, format: date-time, description: "When the latest like that was news was stored."}
        seen: {type: boolean}
        count: {type: integer, format: int64, minimum: 1, description: "The people but the author who hold a reaction that weighs above 0, visitors too."}
        users: {type: array, maxItems: 3, items: {$ref: "#/components/schemas/Id"}, description: "The latest of them, if the type's `likers` lets the author see them."}
    Config:
      type: object
      required: [types, reactions, by_type]
      properties:
        types: {type: array, items: {type: string}}
        reactions: {type: array, items: {type: string}, description: "Those of a type that names none of its own."}
        by_type: {type: object, additionalProperties: {$ref: "#/components/schemas/TypeConfig"}}
        grant: {type: string, enum: [admin, moderate, view], description: "Only for a caller who may use the console."}
        origins: {type: array, items: {type: string}, description: "The site's own, for those callers."}
    TypeConfig:
      type: object
      required: [reactions, weights, several, private, visitors, likers, top, lists]
      properties:
        reactions: {type: array, items: {type: string}, description: "The first is the default."}
        weights: {type: object, additionalProperties: {type: integer}}
        any: {type: boolean, description: "Every emoji is a reaction, and weighs 1. `reactions` and `weights` then have only the default."}
        custom: {type: boolean, description: "So is every name such as `:party_parrot:`."}
        several: {type: boolean, description: "A user may hold any number of reactions at once."}
        private: {type: boolean}
        visitors: {type: boolean}
        likers: {type: string, enum: [anyone, users, author, nobody]}
        top: {type: string, enum: [anyone, users, backend]}
        lists: {type: string, enum: [self, users, anyone]}
        sorts: {type: array, items: {type: string, enum: [hot, best, controversial]}, description: "Those that the type has beside `score`."}
        no_self: {type: boolean, description: "The type has `self: false`."}
        known_only: {type: boolean, description: "The type has `items: known`."}
        networks: {type: boolean, description: "A digest of each like's network is kept."}
        inbox: {type: boolean}
    Claim:
      type: object
      required: [visitor]
      properties:
        visitor: {type: string, description: "The visitor's secret."}
    Authorship:
      type: object
      required: [item]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        author: {$ref: "#/components/schemas/Id"}
        parent: {$ref: "#/components/schemas/Id"}
        created: {$ref: "#/components/schemas/Time"}
        circle: {type: string}
        hidden: {type: boolean}
        locked: {type: boolean}
        job: {type: string, description: "Present with `hidden` or `locked`. With both it is the lock's, and names the act of the two."}
    Item:
      type: object
      required: [item, hidden, locked]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        author: {$ref: "#/components/schemas/Id"}
        parent: {$ref: "#/components/schemas/Id"}
        created: {$ref: "#/components/schemas/Time"}
        circle: {$ref: "#/components/schemas/Id"}
        hidden: {type: boolean}
        locked: {type: boolean}
        merged_into: {$ref: "#/components/schemas/Id"}
    Membership:
      type: object
      required: [circle, user, member]
      properties:
        circle: {$ref: "#/components/schemas/Id"}
        user: {$ref: "#/components/schemas/Id"}
        member: {type: boolean}
    CirclesPage:
      type: object
      required: [circles]
      properties:
        circles: {type: array, items: {$ref: "#/components/schemas/Id"}}
        next: {type: string}
    Merge:
      type: object
      required: [from, into]
      properties:
        from: {$ref: "#/components/schemas/Id"}
        into: {$ref: "#/components/schemas/Id"}
        type: {type: string, description: "Merges two items of this type. Without it the ids are users'."}
        reason: {type: string, maxLength: 1000}
    Started:
      type: object
      required: [job]
      properties:
        job: {type: string}
    Job:
      type: object
      required: [id, kind, done, swept, likes, started_at]
      properties:
        id: {type: string}
        kind: {type: string, enum: [block, unblock, erase, delete, claim, lock, unlock, remove, restore, author_block, author_unblock, hide, unhide, user_merge, item_merge, undo]}
        done: {type: boolean}
        swept: {type: integer, format: int64, minimum: 0, description: "Likes and items visited so far or, for an undoing, entries."}
        likes: {type: integer, format: int64, minimum: 0, description: "How many it has taken out of the counts, or put back."}
        unchanged: {type: boolean, description: "It has ended and left things as they were."}
        started_at: {$ref: "#/components/schemas/Time"}
        finished_at: {$ref: "#/components/schemas/Time"}
    Block:
      type: object
      required: [user, reason, blocked_at]
      properties:
        user: {$ref: "#/components/schemas/Id"}
        reason: {type: string}
        blocked_at: {$ref: "#/components/schemas/Time"}
        until: {type: string, format: date-time, description: "When the block ends. Absent if it does not."}
        by_admin: {type: boolean, description: "No moderator may lift or shorten it."}
    BlocksPage:
      type: object
      required: [users]
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/Block"}}
        next: {type: string, description: "Absent on the last page."}
    Removal:
      type: object
      description: >-
        It needs at least one of `users`, `network`, `visitors`, `reaction`, `since` and `until`, and all that are given must match.
        With `users` alone it also takes in those users' later likes. An empty criterion or an unknown field gets 400.
      required: [type, item]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        reason: {type: string, maxLength: 1000, description: "Required, except in a dry run."}
        users: {type: array, minItems: 1, maxItems: 1000, items: {$ref: "#/components/schemas/Id"}}
        network: {$ref: "#/components/schemas/Network"}
        visitors: {type: boolean, enum: [true], description: "Only visitors' likes."}
        reaction: {type: string, description: "Only those who hold it. All that they hold on the item is taken out."}
        since: {type: string, format: date-time, description: "Likes that arrived at or after this. An imported like goes by its own time."}
        until: {type: string, format: date-time, description: "Likes that arrived before this."}
        dry_run: {type: boolean, description: "Count the matches, and change nothing."}
        id: {type: string, description: "Any id of your own making. A request that repeats it for the same item gets the first one's job, or 409 if its criteria differ."}
        act: {type: string, description: "As the parameter `act` of a block."}
        expect: {type: integer, minimum: 0, description: "What a dry run matched. If that is no longer so, the removal gets 409 `changed`."}
        as_of: {type: string, format: date-time, description: "Leave the likes that arrived after this. By default it is now."}
    Network: {type: string, pattern: "^[0-9a-f]{16}$", description: "A keyed digest of an IPv4 /24 or an IPv6 /48, as an investigation gives it."}
    Matched:
      type: object
      required: [matched]
      properties:
        matched: {type: integer, minimum: 0, description: "Among the item's newest 5,000 likes."}
        more: {type: boolean, description: "The item has older likes, which were not looked at."}
    AuditEntry:
      type: object
      description: The id of someone who has been erased is left out.
      required: [at, action, outcome]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        by: {type: string, description: "The token's user or subject, or `(bot rules)` or `(reconcile)`."}
        action:
          type: string
          enum: [block, unblock, erase, delete, lock, unlock, remove, restore, author_block, author_unblock, hide, unhide, user_merge, item_merge, import, export, circles, act]
          description: One `import`, `export`, `circles` (a change of a circle or a member) or `act` (an admin's like for another) stands for all of them in the hour from `at`.
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        user: {type: string, description: "A removal has it only if it named exactly one user."}
        author: {$ref: "#/components/schemas/Id"}
        reason: {type: string}
        into: {type: string, description: "What `user`, or else `item`, was merged into."}
        job: {type: string, description: "On a restore, the job of the removal that it undoes."}
        outcome: {type: string, enum: [started, done, unchanged, failed]}
        likes: {type: integer, minimum: 1, description: "How many likes it took out of the counts, or put back, once it is done."}
        until: {type: string, format: date-time, description: "When a block ends."}
        act: {type: string, description: "Shared by the entries that are undone together."}
        undoes: {type: string, description: "The act that it undoes."}
        previous: {$ref: "#/components/schemas/Previous"}
        stands: {type: boolean, description: "Nothing has replaced it."}
        can_undo: {type: boolean, description: "It stands, and the caller may undo it."}
    Previous:
      type: object
      description: What stood before an entry's act, and what an undoing puts back.
      required: ["on"]
      properties:
        "on": {type: boolean, description: "The user was blocked, the item locked or the removal in force."}
        until: {type: string, format: date-time, description: "When that block was to end."}
        reason: {type: string, description: "That block's reason."}
    AuthorBlocksPage:
      type: object
      required: [blocks]
      properties:
        blocks: {type: array, items: {$ref: "#/components/schemas/AuthorBlock"}}
        next: {type: string, description: "Absent on the last page."}
    AuthorBlock:
      type: object
      description: An id is left out if its person has been erased, or if only their key was imported.
      required: [author_key, key, blocked_at]
      properties:
        author: {$ref: "#/components/schemas/Id"}
        user: {$ref: "#/components/schemas/Id"}
        author_key: {type: string, description: "A digest of the author's id."}
        key: {type: string, description: "A digest of the user's id."}
        blocked_at: {$ref: "#/components/schemas/Time"}
    AuditPage:
      type: object
      required: [entries]
      properties:
        entries: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next: {type: string, description: "Absent on the last page."}
    Investigation:
      type: object
      required: [item, looked_at, visitors, newcomers, backdated, step_seconds, timeline, networks, groups, likes]
      properties:
        item: {$ref: "#/components/schemas/Id"}
        looked_at: {type: integer, minimum: 0, maximum: 500, description: "How many likes the answer is about, apart from its timeline."}
        more: {type: boolean, description: "Other likes arrived earlier, and were not looked at."}
        since: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Time"}
        timeline_cut: {type: boolean, description: "Over 10,000 likes could have arrived in the period, and only those with the latest dates were read."}
        visitors: {type: integer, minimum: 0, description: "Likes by people who were not signed in."}
        newcomers: {type: integer, minimum: 0, description: "Likes by accounts that have liked nothing else."}
        backdated: {type: integer, minimum: 0, description: "Live likes whose `at` was over a minute before their arrival."}
        step_seconds: {type: integer, minimum: 1, description: "The length of each stretch of the timeline."}
        timeline:
          type: array
          description: All the likes of the period, oldest first, with no stretch left out. A live like goes by its arrival, and an imported one by its own time.
          items: {$ref: "#/components/schemas/Stretch"}
        networks: {type: array, items: {$ref: "#/components/schemas/NetworkLikes"}, description: "The largest first. Empty unless the type has `networks: true`."}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}, description: "The largest first."}
        likes: {type: array, items: {$ref: "#/components/schemas/InvestigatedLike"}, description: "The likes that were looked at, the last to arrive first."}
    Stretch:
      type: object
      required: [from, likes]
      properties:
        from: {$ref: "#/components/schemas/Time"}
        likes: {type: integer, minimum: 0}
    NetworkLikes:
      type: object
      required: [network, likes]
      properties:
        network: {$ref: "#/components/schemas/Network"}
        likes: {type: integer, minimum: 1}
    Group:
      type: object
      required: [users, items, reason]
      properties:
        users: {type: array, items: {$ref: "#/components/schemas/Id"}}
        items: {type: array, items: {$ref: "#/components/schemas/Id"}, description: "The items of this type that they liked together."}
        reason: {type: string, description: "A sentence that a moderator can check."}
    InvestigatedLike:
      type: object
      required: [reaction, held]
      properties:
        user: {type: string, description: "Absent for a visitor."}
        reaction: {type: string, description: "The newest of `held`."}
        held: {type: array, items: {type: string}}
        at: {type: string, format: date-time, description: "When it arrived. Absent for a like that was imported without a time, which is in no stretch."}
        network: {$ref: "#/components/schemas/Network"}
        newcomer: {type: boolean}
        backdated: {type: boolean}
    Suspects:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Suspect"}}
    Suspect:
      type: object
      required: [type, item, found_at, reason]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        found_at: {$ref: "#/components/schemas/Time"}
        reason: {type: string, description: "That of the largest group that liked this item together."}
    Row:
      type: object
      description: A line of an import or an export; formats.md explains it.
      properties:
        v: {type: integer, format: int64, minimum: 0, description: "The format: 1, or a later one where the row needs it."}
        kind: {type: string, enum: [item, author, block, unblock, parent, total, unlikes, erasure, deletion, lock, author_block, removal, circle, hidden, member, user_merge, item_merge, inbox_seen], description: "Absent for a like or an unlike."}
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        user: {$ref: "#/components/schemas/Id"}
        reaction: {type: string, nullable: true, description: "Null is an unlike; absent is the default reaction."}
        at: {$ref: "#/components/schemas/Time"}
        liked_at: {$ref: "#/components/schemas/Time"}
        author: {$ref: "#/components/schemas/Id"}
        reason: {type: string}
        parent: {$ref: "#/components/schemas/Id"}
        item_created_at: {$ref: "#/components/schemas/Time"}
        removed: {type: boolean, description: "On a like, removes `reaction` alone. On a lock, an author block, a removal, a circle, a hiding or a member, undoes it."}
        added: {type: boolean, description: "Leaves the user's other reactions, even on a type without `several`."}
        count: {type: integer, format: int64, minimum: 0, description: "Of a total, or of unlikes."}
        visitor: {type: string, description: "In place of `user` on a visitor's like: a digest, never the secret."}
        key: {type: string, description: "In place of `user` on an erasure, an unblock, an author block, a member or a merge: a digest of the id."}
        retired: {type: boolean, description: "Lets the row name a type or a reaction that the stack does not offer. An export sets it where it is needed."}
        until: {type: string, format: date-time, description: "When a block ends."}
        network: {$ref: "#/components/schemas/Network"}
        author_key: {type: string, description: "In place of `author` on an author block: a digest of the id."}
        job: {type: string, description: "On a removal: the job that made it."}
        removals: {type: string, description: "On a like or an unlike: the jobs of the removals that keep it out, with spaces between them."}
        keys: {type: string, description: "On a removal that only named users: digests of their ids, with spaces between them."}
        criteria: {$ref: "#/components/schemas/RowCriteria"}
        circle: {$ref: "#/components/schemas/Id"}
        into: {$ref: "#/components/schemas/Id"}
        cleared_at: {type: string, format: date-time, description: "On a merge, when the old id was last erased or deleted before it."}
        counts: {type: boolean, description: "False on a like that a block or a removal keeps out. An import goes by the rows of those."}
        by_admin: {type: boolean, description: "On a block, a lock, a hiding or a removal, or on its undoing: moderators may not reverse it."}
    RowCriteria:
      type: object
      description: What any other removal matched. An import keeps this for the record, and hides only the likes whose `removals` name the job.
      properties:
        keys: {type: array, items: {type: string}, description: "Digests of its users' ids."}
        network: {$ref: "#/components/schemas/Network"}
        visitors: {type: boolean}
        reaction: {type: string}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
    Import:
      type: object
      required: [likes]
      properties:
        likes: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Row"}}
    Refusal:
      type: object
      required: [row, detail]
      properties:
        row: {type: integer, format: int64, minimum: 0, description: "Counts from 0."}
        detail: {type: string}
    Imported:
      type: object
      required: [queued, refused]
      properties:
        queued: {type: integer, format: int64, minimum: 0}
        refused: {type: array, items: {$ref: "#/components/schemas/Refusal"}}
        kept_out:
          type: array
          description: >-
            Good rows that an erasure or a deletion overrules, and unlikes and blocks without a time that a dated
            change does. Absent if there are none. While DynamoDB is down, such likes count as queued.
          items: {$ref: "#/components/schemas/Refusal"}
    ExportPage:
      type: object
      required: [rows]
      properties:
        rows: {type: array, items: {$ref: "#/components/schemas/Row"}}
        next: {type: string, description: "Absent on the last page."}
    Health:
      type: object
      required: [ok, millis]
      properties:
        ok: {type: boolean}
        millis: {type: number}
    Queue:
      type: object
      required: [name, queued, dead_letters]
      properties:
        name: {type: string}
        queued: {type: integer, format: int64, minimum: 0}
        dead_letters: {type: integer, format: int64, minimum: 0}
    Reconciled:
      type: object
      required: [in_progress, found, repaired]
      properties:
        last_run: {$ref: "#/components/schemas/Time"}
        last_pass: {$ref: "#/components/schemas/Time"}
        in_progress: {type: boolean}
        found: {type: integer, format: int64, minimum: 0}
        repaired: {type: integer, format: int64, minimum: 0}
    Status:
      type: object
      required: [queued, dead_letters, queues, redis, dynamodb, reconcile, budget]
      properties:
        queued: {type: integer, format: int64, minimum: 0, description: "In every queue but the relay's, messages in flight included. SQS's figure is approximate."}
        dead_letters: {type: integer, format: int64, minimum: 0}
        queues: {type: array, items: {$ref: "#/components/schemas/Queue"}}
        size: {type: string, enum: [full, small], description: "A small stack has no Redis that could be down, so its `redis` is always ok."}
        redis: {$ref: "#/components/schemas/Health"}
        redis_memory:
          type: object
          description: Each figure is there if the server tells it.
          properties:
            used_bytes: {type: integer, format: int64}
            max_bytes: {type: integer, format: int64, description: 0 is no limit.}
            evictions: {type: integer, format: int64, description: Keys dropped for lack of room since the server started.}
        dynamodb: {$ref: "#/components/schemas/Health"}
        reconcile: {$ref: "#/components/schemas/Reconciled"}
        budget: {$ref: "#/components/schemas/Budget"}
    Spending:
      type: object
      required: [budget]
      properties:
        budget: {$ref: "#/components/schemas/Budget"}
    Budget:
      type: object
      description: This month's, in US dollars at list prices.
      required: [monthly, spent, as_of, closed_until]
      properties:
        monthly: {type: number, nullable: true, description: Null if the stack has no budget.}
        spent: {type: number, nullable: true, description: "Null until the month has been priced, which `likes dev` never does."}
        as_of: {type: string, format: date-time, nullable: true}
        closed_until: {type: string, format: date-time, nullable: true, description: Null while the stack is open.}
    Checks:
      type: object
      additionalProperties: false
      required: [checks, origins, warnings]
      properties:
        checks:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [service, name]
            properties:
              service: {type: string, enum: [Redis, DynamoDB, SQS]}
              name: {type: string, description: "`connection`, a script or an index."}
              error: {type: string, description: Left out if it worked.}
        origins: {type: array, items: {type: string}, description: The CorsOrigins parameter.}
        warnings: {type: array, items: {type: string}, description: "Settings that work, but are unlikely to be meant."}
    Inspection:
      type: object
      required: [type, item, cached, pending, stored, hidden, shards]
      properties:
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        cached: {type: integer, nullable: true, description: "Null if the item is not cached."}
        pending: {type: integer, format: int64, minimum: 0}
        stored: {type: integer}
        hidden: {type: integer, description: "Likes that a block or a removal hides."}
        shards: {type: integer, format: int64, minimum: 0}
        author: {$ref: "#/components/schemas/Id"}
        parent: {$ref: "#/components/schemas/Id"}
    Checked:
      type: object
      required: [shards, users, edges, cached]
      properties:
        shards: {type: integer, format: int64, minimum: 0}
        users: {type: integer, format: int64, minimum: 0}
        edges: {type: integer, format: int64, minimum: 0}
        cached: {type: integer, format: int64, minimum: 0}
    Difference:
      type: object
      required: [where, type, detail, repaired]
      properties:
        where: {type: string, enum: [store, cache]}
        type: {type: string}
        item: {$ref: "#/components/schemas/Id"}
        user: {type: string}
        detail: {type: string}
        repaired: {type: boolean}
    Report:
      type: object
      required: [done, report_only, checked, found, repaired, deferred, differences]
      properties:
        done: {type: boolean}
        report_only: {type: boolean}
        phase: {type: string}
        checked: {$ref: "#/components/schemas/Checked"}
        found: {type: integer, format: int64, minimum: 0}
        repaired: {type: integer, format: int64, minimum: 0}
        deferred: {type: integer, format: int64, minimum: 0, description: "Counters that were changing too fast to be judged."}
        differences: {type: array, items: {$ref: "#/components/schemas/Difference"}, description: "The first 100."}
        skipped: {type: string, description: "What could not be checked, and why."}
    VerifyStep:
      type: object
      properties:
        state: {type: string}
        report: {$ref: "#/components/schemas/Report"}
    DeadLetter:
      type: object
      required: [id, queue, cause, body]
      properties:
        id: {type: string}
        queue: {type: string}
        cause: {type: string}
        body: {type: string, description: "The first 500 characters."}
    DeadLetters:
      type: object
      required: [letters]
      properties:
        letters: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}
    Redriven:
      type: object
      required: [sent, kept]
      properties:
        sent: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}
        kept: {type: array, items: {$ref: "#/components/schemas/DeadLetter"}}
