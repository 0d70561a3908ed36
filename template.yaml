AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Likes, the like button's back end

Metadata:
  AWS::CloudFormation::Interface:
    ParameterGroups:
      - Label: {default: "Start here"}
        Parameters: [MonthlyBudget, Size, Jwks, CorsOrigins, AlarmEmail]
      - Label: {default: "Login providers, webhooks and the change feed"}
        Parameters: [Relay, RelayConcurrency, WebhookSecretsPath, ChangeFeed]
      - Label: {default: "Rate limits"}
        Parameters: [UserWritesPerMinute, UserBurst, AddressWritesPerMinute, UnlikedReadsPerMinute, ProxyHeader, ProxySecretSha256, ThrottleRate, ThrottleBurst]
      - Label: {default: "Bot rules"}
        Parameters: [BotRules, BurstItems, BurstSeconds, RhythmGaps, RhythmPercent]
      - Label: {default: "Logs and alarms"}
        Parameters: [Tracing, AccessLog, RequestLogs, LogRetentionDays, AlarmRequestsPerMinute]
      - Label: {default: "The cache and the network of a full stack"}
        Parameters: [CacheMaxAgeSeconds, CacheMaxGigabytes, CacheMinimumEcpu, SqsRoute, VpcId, SubnetIds]
      - Label: {default: "Storing and checking likes"}
        Parameters: [BatchSize, BatchWindowSeconds, ConsumerConcurrency, BulkConcurrency, TombstoneDays, HotReadsPerSecond, ReconcileMode, ReconcileHourUtc, ReconcileRowsPerRun]
      - Label: {default: "Tables that already exist"}
        Parameters: [ExistingEdgesTable, ExistingCountersTable]

Parameters:
  MonthlyBudget:
    Type: String
    AllowedPattern: "none|[1-9][0-9]{0,6}(\\.[0-9]{1,2})?"
    ConstraintDescription: US dollars from 1, such as 5 or 12.50, or the word none
    Description: The US dollars that a month may cost at list prices, or none. A flood closes the stack before it has cost twice that.
  Size:
    Type: String
    Default: full
    AllowedValues: [full, small]
    Description: A full stack has ElastiCache in a VPC, and a dashboard. A small one has neither, and costs next to nothing while idle.
  Jwks:
    Type: String
    Default: ""
    AllowedPattern: "(base64:[A-Za-z0-9+/=]+|\\{[\\s\\S]+\\})?"
    ConstraintDescription: a key set as likes keygen prints it; keys that have a URL go under issuers in likes.yaml
    Description: The public half of your own key. A JWKS, or base64:<JWKS> as likes keygen prints it. A login provider goes in likes.yaml.
  CorsOrigins: {Type: CommaDelimitedList, Default: "*", Description: The origins whose pages may call the API.}
  ChangeFeed: {Type: String, Default: "false", AllowedValues: ["false", "true"], Description: Whether every stored change is sent to a queue of its own.}
  Relay:
    Type: String
    Default: "false"
    AllowedValues: ["false", "true"]
    Description: Whether the stack has the relay function. likes deploy sets it from likes.yaml.
  RelayConcurrency: {Type: Number, Default: 50, MinValue: 2, MaxValue: 1000, Description: The most instances of the relay at once. Each makes up to ten posts at a time.}
  WebhookSecretsPath:
    Type: String
    Default: /likes/
    AllowedPattern: "(/[A-Za-z0-9_.-]+)+/"
    ConstraintDescription: a path that begins and ends with a slash
    Description: The path in SSM's Parameter Store under which the relay may read webhooks' secrets.
  AlarmEmail: {Type: String, Default: "", Description: "An address that gets the alarms, if any."}
  AlarmRequestsPerMinute: {Type: Number, Default: 120000, MinValue: 1, Description: The request rate that raises an alarm.}
  # A stage may not ask for more than its account has, and these are the quotas of the smallest regions.
  ThrottleRate: {Type: Number, Default: 2500, MinValue: 1, Description: The most requests a second that the gateway lets through to a route. The budget may allow fewer.}
  ThrottleBurst: {Type: Number, Default: 1250, MinValue: 1, Description: The most that may come to a route at once.}
  UserWritesPerMinute: {Type: Number, Default: 60, MinValue: 0, MaxValue: 1000000, Description: One user's limit; 0 is none.}
  UserBurst: {Type: Number, Default: 10, MinValue: 1, MaxValue: 1000000, Description: The writes that a user may make at once; 1 makes the limit strict.}
  AddressWritesPerMinute: {Type: Number, Default: 600, MinValue: 0, MaxValue: 1000000, Description: "The limit of one client address, or IPv6 /64; 0 is none."}
  UnlikedReadsPerMinute: {Type: Number, Default: 6000, MinValue: 0, MaxValue: 1000000, Description: "How many different unknown ids one address may read from one instance; 0 is no limit."}
  ProxyHeader: {Type: String, Default: "", Description: "The header in which a trusted proxy names the client's address, if there is one."}
  ProxySecretSha256:
    Type: String
    Default: ""
    AllowedPattern: "([0-9a-fA-F]{64})?"
    ConstraintDescription: 64 hex digits
    Description: The SHA-256 of the secret that the proxy sends in X-Likes-Proxy-Secret.
  BotRules: {Type: String, Default: enforce, AllowedValues: [enforce, report, "off"], Description: "Whether a rule's hit blocks the account, or is only logged."}
  BurstItems: {Type: Number, Default: 200, MinValue: 2, MaxValue: 1000, Description: The burst rule hits on more different items than this.}
  BurstSeconds: {Type: Number, Default: 300, MinValue: 1, MaxValue: 3600, Description: The burst rule's span.}
  RhythmGaps: {Type: Number, Default: 20, MinValue: 3, MaxValue: 1000, Description: The gaps in a row that the rhythm rule looks at.}
  RhythmPercent: {Type: Number, Default: 5, MinValue: 0, MaxValue: 100, Description: The rhythm rule hits on gaps that vary by less than this.}
  BatchSize: {Type: Number, Default: 1000, MinValue: 1, MaxValue: 10000, Description: The most changes in one batch of the consumer.}
  BatchWindowSeconds: {Type: Number, Default: 2, MinValue: 1, MaxValue: 300, Description: How long the consumer gathers a batch.}
  ConsumerConcurrency: {Type: Number, Default: 50, MinValue: 2, MaxValue: 1000, Description: The most consumers of the live queue at once.}
  BulkConcurrency: {Type: Number, Default: 2, MinValue: 2, MaxValue: 1000, Description: The most consumers of imports and jobs at once.}
  TombstoneDays: {Type: Number, Default: 36, MinValue: 1, MaxValue: 3650, Description: "How long an unlike is kept, to beat an older like that comes late."}
  HotReadsPerSecond: {Type: Number, Default: 3, MinValue: 0, MaxValue: 1000000, Description: The reads a second in one instance at which an item is held in its memory; 0 holds none.}
  CacheMaxAgeSeconds: {Type: Number, Default: 60, MinValue: 10, MaxValue: 3600, Description: How long a cached count or list is trusted before it is read again.}
  CacheMaxGigabytes: {Type: Number, Default: 10, MinValue: 1, MaxValue: 5000, Description: The size at which the cache evicts keys and stops growing.}
  CacheMinimumEcpu:
    Type: String
    Default: "0"
    AllowedPattern: "0|[1-9][0-9]{3,7}"
    ConstraintDescription: 0, or a whole number from 1000
    Description: The ECPU a second that the cache keeps ready, from 1000, which are billed whether used or not; 0 is none.
  ReconcileMode: {Type: String, Default: repair, AllowedValues: [repair, report], Description: Whether reconcile mends what it finds.}
  ReconcileHourUtc: {Type: Number, Default: 4, MinValue: 0, MaxValue: 23, Description: The off-peak hour at which the daily check of every count starts.}
  ReconcileRowsPerRun: {Type: Number, Default: 1000000, MinValue: 1, MaxValue: 1000000000, Description: The most rows that one run of reconcile reads.}
  LogRetentionDays: {Type: Number, Default: 30, AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365], Description: How long logs are kept.}
  RequestLogs: {Type: String, Default: sampled, AllowedValues: [sampled, all], Description: "Whether a quick, successful request always has a log line."}
  AccessLog: {Type: String, Default: "false", AllowedValues: ["false", "true"], Description: Whether the gateway logs every request with its client's address.}
  Tracing: {Type: String, Default: "true", AllowedValues: ["false", "true"], Description: Whether X-Ray samples the functions.}
  SqsRoute:
    Type: String
    Default: endpoint
    AllowedValues: [endpoint, ipv6]
    Description: How the functions reach SQS, through an interface endpoint or, for free, over IPv6.
  ExistingEdgesTable:
    Type: String
    Default: ""
    AllowedPattern: "([A-Za-z0-9_.-]{3,255})?"
    ConstraintDescription: the name of a table
    Description: The name of a kept or restored table of likes to use. Empty makes a new one.
  ExistingCountersTable:
    Type: String
    Default: ""
    AllowedPattern: "([A-Za-z0-9_.-]{3,255})?"
    ConstraintDescription: the name of a table
    Description: The name of a kept or restored counters table to use. Empty makes a new one.
  VpcId: {Type: String, Default: "", Description: Your VPC. Empty makes a new one.}
  SubnetIds: {Type: CommaDelimitedList, Default: "", Description: "With VpcId, two or three subnets in different zones that reach DynamoDB and SQS."}

Rules:
  SubnetsComeWithTheirVpc:
    RuleCondition: !Not [!Equals [!Ref VpcId, ""]]
    Assertions:
      - Assert: !Not [!Contains [!Ref SubnetIds, ""]]
        AssertDescription: VpcId needs SubnetIds.
  ProxyComesWithItsSecret:
    RuleCondition: !Not [!Equals [!Ref ProxyHeader, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref ProxySecretSha256, ""]]
        AssertDescription: ProxyHeader needs ProxySecretSha256.

Conditions:
  IsFull: !Equals [!Ref Size, full]
  IsSmall: !Not [!Condition IsFull]
  HasVpcId: !Not [!Equals [!Ref VpcId, ""]]
  OwnVpc: !And [!Condition IsFull, !Not [!Condition HasVpcId]]
  OwnEdges: !Equals [!Ref ExistingEdgesTable, ""]
  OwnCounters: !Equals [!Ref ExistingCountersTable, ""]
  OverIpv6: !And [!Condition IsFull, !Equals [!Ref SqsRoute, ipv6]]
  OwnIpv6: !And [!Condition OwnVpc, !Condition OverIpv6]
  OwnSqsEndpoint: !And [!Condition OwnVpc, !Not [!Condition OverIpv6]]
  HasAccessLog: !Equals [!Ref AccessLog, "true"]
  HasTracing: !Equals [!Ref Tracing, "true"]
  HasChangeFeed: !Equals [!Ref ChangeFeed, "true"]
  HasRelay: !Equals [!Ref Relay, "true"]
  HasRelayMetrics: !And [!Condition HasRelay, !Condition IsFull]
  HasBudget: !Not [!Equals [!Ref MonthlyBudget, none]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Handler: bootstrap
    Runtime: provided.al2023
    Architectures: [arm64]
    MemorySize: 256
    Tracing: !If [HasTracing, Active, PassThrough]
    # WARN drops Lambda's own three lines for each call.
    LoggingConfig: {LogGroup: !Ref FunctionLogs, LogFormat: JSON, SystemLogLevel: WARN}
    # Empty lists take a function out of its VPC. They also keep its role's right to be in one, which a rollback needs.
    VpcConfig:
      SecurityGroupIds: !If [IsFull, [!Ref FunctionGroup], []]
      SubnetIds: !If [OwnVpc, [!Ref SubnetA, !Ref SubnetB], !If [IsFull, !Ref SubnetIds, []]]
      Ipv6AllowedForDualStack: !If [OverIpv6, true, false]
    Environment:
      Variables:
        LIKES_STACK: !Ref AWS::StackName
        LIKES_SIZE: !Ref Size
        LIKES_MONTHLY_BUDGET: !Ref MonthlyBudget
        LIKES_EDGES_TABLE: !If [OwnEdges, !Ref EdgesTable, !Ref ExistingEdgesTable]
        LIKES_COUNTERS_TABLE: !If [OwnCounters, !Ref CountersTable, !Ref ExistingCountersTable]
        LIKES_LIVE_QUEUE: !Ref LiveQueue
        LIKES_BULK_QUEUE: !Ref BulkQueue
        LIKES_LIVE_DEAD_QUEUE: !Ref LiveDeadQueue
        LIKES_BULK_DEAD_QUEUE: !Ref BulkDeadQueue
        LIKES_CHANGE_QUEUE: !If [HasChangeFeed, !Ref ChangeQueue, ""]
        LIKES_RELAY_QUEUE: !If [HasRelay, !Ref RelayQueue, ""]
        LIKES_RELAY_DEAD_QUEUE: !If [HasRelay, !Ref RelayDeadQueue, ""]
        # DependsOn takes no condition, and this makes the functions wait for the endpoint before they use it.
        LIKES_SQS_ROUTE: !If [OverIpv6, ipv6, !If [OwnSqsEndpoint, !Select [0, [endpoint, !Ref SqsEndpoint]], endpoint]]
        LIKES_REDIS_URL: !If [IsFull, !Sub "rediss://${Cache.Endpoint.Address}:6379", ""]
        LIKES_REDIS_CLUSTER: "true"
        LIKES_JWKS: !Ref Jwks
        LIKES_CORS_ORIGINS: !Join [",", !Ref CorsOrigins]
        LIKES_BATCH_SIZE: !Ref BatchSize
        LIKES_BATCH_WINDOW_SECONDS: !Ref BatchWindowSeconds
        LIKES_TOMBSTONE_DAYS: !Ref TombstoneDays
        LIKES_HOT_READS_PER_SECOND: !Ref HotReadsPerSecond
        LIKES_CACHE_MAX_AGE_SECONDS: !Ref CacheMaxAgeSeconds
        LIKES_REQUEST_LOGS: !Ref RequestLogs
        LIKES_USER_WRITES_PER_MINUTE: !Ref UserWritesPerMinute
        LIKES_USER_BURST: !Ref UserBurst
        LIKES_ADDRESS_WRITES_PER_MINUTE: !Ref AddressWritesPerMinute
        LIKES_UNLIKED_READS_PER_MINUTE: !Ref UnlikedReadsPerMinute
        LIKES_PROXY_HEADER: !Ref ProxyHeader
        LIKES_PROXY_SECRET_SHA256: !Ref ProxySecretSha256
        LIKES_BOT_RULES: !Ref BotRules
        LIKES_BURST_ITEMS: !Ref BurstItems
        LIKES_BURST_SECONDS: !Ref BurstSeconds
        LIKES_RHYTHM_GAPS: !Ref RhythmGaps
        LIKES_RHYTHM_PERCENT: !Ref RhythmPercent
        LIKES_RECONCILE_MODE: !Ref ReconcileMode
        LIKES_RECONCILE_ROWS_PER_RUN: !Ref ReconcileRowsPerRun
        # The SDK ignores an empty value. sam local can override only what is declared.
        AWS_ENDPOINT_URL: ""

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      # The guard sets the real throttles. A deploy may put these back until it has, so under a budget they are low.
      DefaultRouteSettings:
        ThrottlingRateLimit: !If [HasBudget, 1, !Ref ThrottleRate]
        # SAM's stage takes no DependsOn, and this makes it wait until a deploy can wake the guard.
        ThrottlingBurstLimit: !If [HasBudget, !Select [0, [10, !Ref GuardDeployPermission]], !Ref ThrottleBurst]
      CorsConfiguration:
        AllowOrigins: !Ref CorsOrigins
        AllowMethods: [GET, POST, PUT, DELETE]
        AllowHeaders: [authorization, content-type]
        ExposeHeaders: [retry-after, x-likes-time, x-request-id]
        MaxAge: 7200
      AccessLogSettings: !If
        - HasAccessLog
        - DestinationArn: !GetAtt AccessLogs.Arn
          # The query string holds ids, so it is not logged.
          Format: >-
            {"time":"$context.requestTime","gateway_id":"$context.requestId","request_id":"$context.integration.requestId","address":"$context.identity.sourceIp","route":"$context.routeKey","status":"$context.status","millis":"$context.responseLatency","error":"$context.integrationErrorMessage"}
        - !Ref AWS::NoValue

  # The roles spell out each table's ARN. A template has no variables, and reading an SSM parameter in their place can fail a create.
  # A deploy without a build uploads all of CodeUri, so that must never be the root, which holds the private key.
  LikeFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      CodeUri: functions/like
      # Under the 30 s for which the cache keeps a settled entry.
      Timeout: 28
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource:
                - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
            # It enforces a job at once, and keeps the rate limits where Redis does not.
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:UpdateItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
            # A removal's dry run looks through an item's likes, and to hide an item adds up its author anew.
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource:
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/authored", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/authored"]
                - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/likers", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/likers"]
            # An undoing reads its act's entries.
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["audit#*"]}}
            # Only in a small stack does it store a like itself.
            - !If
              - IsSmall
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource:
                  - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource:
                - !GetAtt LiveQueue.Arn
                - !GetAtt BulkQueue.Arn
                - !If [HasRelay, !GetAtt RelayQueue.Arn, !Ref AWS::NoValue]
                - !If [IsSmall, !If [HasChangeFeed, !GetAtt ChangeQueue.Arn, !Ref AWS::NoValue], !Ref AWS::NoValue]
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility]
              Resource: [!GetAtt LiveDeadQueue.Arn, !GetAtt BulkDeadQueue.Arn, !If [HasRelay, !GetAtt RelayDeadQueue.Arn, !Ref AWS::NoValue]]
      Events:
        Like: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/likes/{type}"}}
        Unlike: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/likes/{type}"}}
        NameAuthor: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/items/{type}"}}
        Claim: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/claims"}}
        Seen: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/inbox/seen"}}
        DeleteItem: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/items/{type}"}}
        Block: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/blocks"}}
        Unblock: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/blocks"}}
        Erase: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/users"}}
        BlockForAuthor: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/author-blocks"}}
        UnblockForAuthor: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/author-blocks"}}
        AddMember: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PUT, Path: "/v1/circles"}}
        RemoveMember: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/circles"}}
        Merge: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/merges"}}
        Remove: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/removals"}}
        Restore: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/v1/removals"}}
        Undo: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/undo"}}
        Import: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/import"}}
        DeadLetters: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/dead-letters"}}
        Redrive: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/redrive"}}

  QueryFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      CodeUri: functions/query
      Timeout: 28
      # Memory buys processor time, which an investigation needs.
      MemorySize: 512
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan]
              Resource:
                - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource:
                - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/recent", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/recent"]
                - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/likers", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/likers"]
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/authored", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/authored"]
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/children", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/children"]
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/inbox", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/inbox"]
            # It writes no count. These rows are work that it has saved, and can be lost.
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["note#memo#*"]}}
            # It records an export in the audit trail.
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["audit#*"]}}
            # It orders Bloom filters, and asks for an issuer's keys.
            - !If
              - IsFull
              - {Effect: Allow, Action: [sqs:SendMessage], Resource: [!GetAtt BulkQueue.Arn]}
              - !Ref AWS::NoValue
            - !If
              - HasRelay
              - {Effect: Allow, Action: [sqs:SendMessage], Resource: [!GetAtt RelayQueue.Arn]}
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [sqs:GetQueueAttributes]
              Resource:
                - !GetAtt LiveQueue.Arn
                - !GetAtt BulkQueue.Arn
                - !GetAtt LiveDeadQueue.Arn
                - !GetAtt BulkDeadQueue.Arn
                - !If [HasRelay, !GetAtt RelayQueue.Arn, !Ref AWS::NoValue]
                - !If [HasRelay, !GetAtt RelayDeadQueue.Arn, !Ref AWS::NoValue]
      Events:
        Counts: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/counts/{type}"}}
        Feed: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/counts"}}
        Likes: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/likes/{type}"}}
        Likers: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/likers/{type}"}}
        Received: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/received/{type}"}}
        Top: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/top/{type}"}}
        Authors: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/authors/{type}"}}
        Inbox: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/inbox"}}
        History: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/history/{type}"}}
        Config: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/config"}}
        Button: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/like-button.js"}}
        Picker: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/like-picker.js"}}
        Emoji: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/like-emoji.json"}}
        Console: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/console"}}
        ConsoleScript: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/console.js"}}
        ConsoleStyle: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/console.css"}}
        Investigate: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/investigate/{type}"}}
        Removal: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/removals"}}
        Suspects: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/suspects"}}
        Blocks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/blocks"}}
        Job: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/jobs/{id}"}}
        Audit: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/audit"}}
        AuthorBlocks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/author-blocks"}}
        Item: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/items/{type}"}}
        Circles: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/circles"}}
        Export: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/export"}}
        Status: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/status"}}
        Inspect: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/inspect/{type}"}}
        Checks: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/v1/checks"}}
        Verify: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/v1/verify"}}

  ConsumerFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      CodeUri: functions/consumer
      Timeout: 60
      # A job's step queues the next, and Lambda would end such a chain after 16.
      RecursiveLoop: Allow
      MemorySize: 512
      Environment:
        Variables: {LIKES_AWS_TIMEOUT_MILLIS: "10000", LIKES_REDIS_TIMEOUT_MILLIS: "2000"}
      Role: !GetAtt ConsumerFunctionRole.Arn
      Events:
        Live:
          Type: SQS
          Properties:
            Queue: !GetAtt LiveQueue.Arn
            BatchSize: !Ref BatchSize
            MaximumBatchingWindowInSeconds: !Ref BatchWindowSeconds
            FunctionResponseTypes: [ReportBatchItemFailures]
            # A cap keeps five pollers busy while the queue is empty, and without one there are two.
            ScalingConfig: !If [IsFull, {MaximumConcurrency: !Ref ConsumerConcurrency}, !Ref AWS::NoValue]
        Bulk:
          Type: SQS
          Properties:
            Queue: !GetAtt BulkQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref BulkConcurrency}
  # The role that SAM would make may read every queue in the account.
  ConsumerFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole
        - !Sub arn:${AWS::Partition}:iam::aws:policy/AWSXRayDaemonWriteAccess
      Policies:
        - PolicyName: ConsumerFunctionRolePolicy0
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource:
                  - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
                  - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              # Jobs go through the audit trail, and through a user's circles and authors' blocks.
              - Effect: Allow
                Action: [dynamodb:Query]
                Resource:
                  - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
                Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["audit#*", "authorblocks#*", "fact#*"]}}
              - Effect: Allow
                Action: [dynamodb:UpdateItem, dynamodb:Scan]
                Resource:
                  - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              - Effect: Allow
                Action: [dynamodb:Query]
                Resource:
                  - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
                  - !If
                    - IsFull
                    - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/recent", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/recent"]
                    - !Ref AWS::NoValue
                  - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/likers", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/likers"]
                  - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/authored", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/authored"]
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ChangeMessageVisibility]
                Resource: [!GetAtt LiveQueue.Arn, !GetAtt BulkQueue.Arn]
              - Effect: Allow
                Action: [sqs:SendMessage]
                Resource:
                  - !GetAtt BulkQueue.Arn
                  - !GetAtt LiveDeadQueue.Arn
                  - !GetAtt BulkDeadQueue.Arn
                  - !If [HasChangeFeed, !GetAtt ChangeQueue.Arn, !Ref AWS::NoValue]
                  - !If [HasRelay, !GetAtt RelayQueue.Arn, !Ref AWS::NoValue]

  ReconcileFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    Properties:
      CodeUri: functions/reconcile
      # It ends before the next run begins.
      Timeout: 280
      # Lambda would trace every run of a schedule, which costs more than the run.
      Tracing: PassThrough
      MemorySize: 512
      Environment:
        Variables: {LIKES_AWS_TIMEOUT_MILLIS: "10000", LIKES_REDIS_TIMEOUT_MILLIS: "2000"}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan]
              Resource:
                - !If [OwnEdges, !GetAtt EdgesTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}"]
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource:
                - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/recent", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/recent"]
                - !If [OwnEdges, !Sub "${EdgesTable.Arn}/index/likers", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingEdgesTable}/index/likers"]
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/children", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/children"]
            - Effect: Allow
              Action: [dynamodb:Scan]
              Resource:
                - !If [OwnCounters, !Sub "${CountersTable.Arn}/index/authored", !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}/index/authored"]
            # It mends counters, and never an edge.
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
            # It lifts the blocks that have run out.
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt BulkQueue.Arn]
            - !If
              - HasChangeFeed
              - {Effect: Allow, Action: [sqs:SendMessage], Resource: [!GetAtt ChangeQueue.Arn]}
              - !Ref AWS::NoValue
            - !If
              - HasRelay
              - {Effect: Allow, Action: [sqs:SendMessage], Resource: [!GetAtt RelayQueue.Arn]}
              - !Ref AWS::NoValue
      Events:
        Sample:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes), Input: '{"mode":"sample"}'}
        Full:
          Type: Schedule
          Properties: {Schedule: !Sub "cron(2 ${ReconcileHourUtc} * * ? *)", Input: '{"mode":"full"}'}

  RelayFunction:
    Type: AWS::Serverless::Function
    Condition: HasRelay
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    # Outside the VPC it reaches the internet, and not the cache.
    IgnoreGlobals: [VpcConfig]
    Properties:
      CodeUri: functions/relay
      Timeout: 60
      # A failed post queues its next try, and Lambda would end such a chain after 16.
      RecursiveLoop: Allow
      # Only RelayKeys uses the version. The triggers are not under Events, where they would call
      # the alias, whose variables do not follow the parameters.
      AutoPublishAlias: built
      # A version that a rollback left behind would block the next try, since Lambda publishes the same code only once.
      VersionDeletionPolicy: Delete
      Environment:
        Variables:
          LIKES_AWS_TIMEOUT_MILLIS: "5000"
          LIKES_RELAY_QUEUE: !Ref RelayQueue
          LIKES_RELAY_DEAD_QUEUE: !Ref RelayDeadQueue
          # It waits for neither the cache nor the network, so a wrong issuer fails a deploy early.
          LIKES_REDIS_URL: ""
          LIKES_SQS_ROUTE: endpoint
      Policies:
        - Statement:
            # Of the tables, it reaches only the rows of issuers' keys.
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["issuer#*"]}}
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: [!GetAtt RelayQueue.Arn]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt RelayQueue.Arn, !GetAtt RelayDeadQueue.Arn]
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource: [!Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${WebhookSecretsPath}*"]
  RelayTrigger:
    Type: AWS::Lambda::EventSourceMapping
    Condition: HasRelay
    Properties:
      FunctionName: !Ref RelayFunction
      EventSourceArn: !GetAtt RelayQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref RelayConcurrency}
  RelaySchedule:
    Type: AWS::Events::Rule
    Condition: HasRelay
    Properties:
      ScheduleExpression: rate(5 minutes)
      Targets: [{Id: relay, Arn: !GetAtt RelayFunction.Arn, Input: "{}"}]
  RelaySchedulePermission:
    Type: AWS::Lambda::Permission
    Condition: HasRelay
    Properties:
      FunctionName: !Ref RelayFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt RelaySchedule.Arn
  # It fetches the keys and tries the secrets. likes.yaml is part of the code, so a change to it makes a new version.
  RelayKeys:
    Type: Custom::RelayKeys
    Condition: HasRelay
    Properties:
      ServiceToken: !GetAtt RelayFunction.Arn
      ServiceTimeout: 300
      Version: !Ref RelayFunction.Version
      Table: !If [OwnCounters, !Ref CountersTable, !Ref ExistingCountersTable]
      SecretsPath: !Ref WebhookSecretsPath

  # It is there without a budget too, to report the spending and to lift the throttles that it has set.
  GuardFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: .}
    IgnoreGlobals: [VpcConfig, Environment, Tracing]
    Properties:
      CodeUri: functions/guard
      Timeout: 90
      MemorySize: 128
      Environment:
        Variables:
          LIKES_STACK: !Ref AWS::StackName
          LIKES_MONTHLY_BUDGET: !Ref MonthlyBudget
          LIKES_THROTTLE_RATE: !Ref ThrottleRate
          LIKES_THROTTLE_BURST: !Ref ThrottleBurst
          LIKES_SIZE: !Ref Size
          LIKES_SQS_ROUTE: !Ref SqsRoute
          LIKES_VPC_ID: !Ref VpcId
          LIKES_RELAY: !Ref Relay
          LIKES_CACHE_MINIMUM_ECPU: !Ref CacheMinimumEcpu
          LIKES_TRACING: !Ref Tracing
          LIKES_API: !Ref Api
          LIKES_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
          LIKES_ALARM_TOPIC: !Ref AlarmTopic
          LIKES_EDGES_TABLE: !If [OwnEdges, !Ref EdgesTable, !Ref ExistingEdgesTable]
          LIKES_COUNTERS_TABLE: !If [OwnCounters, !Ref CountersTable, !Ref ExistingCountersTable]
          LIKES_CACHE: !If [IsFull, !Ref Cache, ""]
          LIKES_LIKE_FUNCTION: !Ref LikeFunction
          LIKES_QUERY_FUNCTION: !Ref QueryFunction
          LIKES_RECONCILE_FUNCTION: !Ref ReconcileFunction
          LIKES_MEGABYTES: !Join
            - ","
            - - !Sub ${LikeFunction}:256
              - !Sub ${QueryFunction}:512
              - !Sub ${ConsumerFunction}:512
              - !Sub ${ReconcileFunction}:512
              - !If [HasRelay, !Sub "${RelayFunction}:256", !Ref AWS::NoValue]
          LIKES_BULK_QUEUE_NAME: !GetAtt BulkQueue.QueueName
          LIKES_QUEUES: !Join
            - ","
            - - !GetAtt LiveQueue.QueueName
              - !GetAtt BulkQueue.QueueName
              - !If [HasChangeFeed, !GetAtt ChangeQueue.QueueName, !Ref AWS::NoValue]
              - !If [HasRelay, !GetAtt RelayQueue.QueueName, !Ref AWS::NoValue]
          LIKES_LOG_GROUPS: !If [HasAccessLog, !Sub "${FunctionLogs},${AccessLogs}", !Ref FunctionLogs]
      Policies:
        - Statement:
            # CloudWatch cannot limit this to some metrics.
            - Effect: Allow
              Action: [cloudwatch:GetMetricStatistics]
              Resource: ["*"]
            - Effect: Allow
              Action: [apigateway:GET]
              Resource: [!Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}::/apis/${Api}/*"]
            - Effect: Allow
              Action: [apigateway:PATCH]
              Resource: [!Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}::/apis/${Api}/stages/*"]
            - Effect: Allow
              Action: [apigateway:DELETE]
              Resource: [!Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}::/apis/${Api}/stages/*/routesettings/*"]
            - Effect: Allow
              Action: [sns:Publish]
              Resource: [!Ref AlarmTopic]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:PutItem]
              Resource:
                - !If [OwnCounters, !GetAtt CountersTable.Arn, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingCountersTable}"]
              Condition: {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["note#budget"]}}
      Events:
        Look:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes)}
  # The guard looks as soon as a deploy has changed the stage, and again when the deploy ends.
  GuardDeployRule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.cloudformation]
        detail:
          stack-id: [!Ref AWS::StackId]
          resource-type: ["AWS::ApiGatewayV2::Stage", {exists: false}]
          status-details: {status: [CREATE_COMPLETE, UPDATE_COMPLETE, UPDATE_ROLLBACK_COMPLETE]}
      Targets: [{Id: guard, Arn: !GetAtt GuardFunction.Arn, Input: "{}"}]
  GuardDeployPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref GuardFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt GuardDeployRule.Arn

  # A table that leaves the stack, because the stack is deleted or is given another, is kept.
  EdgesTable:
    Type: AWS::DynamoDB::Table
    Condition: OwnEdges
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: recent, AttributeType: S}
        - {AttributeName: likersKey, AttributeType: S}
        - {AttributeName: liker, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      LocalSecondaryIndexes:
        - IndexName: recent
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: recent, KeyType: RANGE}]
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [item, reaction, version, likedAt, rev, v]}
      GlobalSecondaryIndexes:
        - IndexName: likers
          KeySchema: [{AttributeName: likersKey, KeyType: HASH}, {AttributeName: liker, KeyType: RANGE}]
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [user, reaction, likedAt, v]}

  CountersTable:
    Type: AWS::DynamoDB::Table
    Condition: OwnCounters
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: authorKey, AttributeType: S}
        - {AttributeName: authoredAt, AttributeType: S}
        - {AttributeName: parentKey, AttributeType: S}
        - {AttributeName: inboxKey, AttributeType: S}
        - {AttributeName: inboxAt, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: authored
          KeySchema: [{AttributeName: authorKey, KeyType: HASH}, {AttributeName: authoredAt, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: children
          KeySchema: [{AttributeName: parentKey, KeyType: HASH}, {AttributeName: pk, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: inbox
          KeySchema: [{AttributeName: inboxKey, KeyType: HASH}, {AttributeName: inboxAt, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  LiveQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      # Six times the consumer's timeout, plus the longest window.
      VisibilityTimeout: 660
      RedrivePolicy: {deadLetterTargetArn: !GetAtt LiveDeadQueue.Arn, maxReceiveCount: 25}
  LiveDeadQueue:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}
  BulkQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 660
      RedrivePolicy: {deadLetterTargetArn: !GetAtt BulkDeadQueue.Arn, maxReceiveCount: 25}
  BulkDeadQueue:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600}
  ChangeQueue:
    Type: AWS::SQS::Queue
    Condition: HasChangeFeed
    Properties: {MessageRetentionPeriod: 1209600}
  RelayQueue:
    Type: AWS::SQS::Queue
    Condition: HasRelay
    Properties:
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 660
      RedrivePolicy: {deadLetterTargetArn: !GetAtt RelayDeadQueue.Arn, maxReceiveCount: 25}
  RelayDeadQueue:
    Type: AWS::SQS::Queue
    Condition: HasRelay
    Properties: {MessageRetentionPeriod: 1209600}

  Cache:
    Type: AWS::ElastiCache::ServerlessCache
    Condition: IsFull
    Properties:
      # A name holds 40 characters, so it is made of an id. Other subnets need another cache, and so another name.
      ServerlessCacheName: !If
        - OwnVpc
        - !Join ["-", [likes, !Select [4, !Split ["-", !Select [2, !Split ["/", !Ref AWS::StackId]]]]]]
        - !Sub likes-${ServiceGroup.GroupId}
      Engine: valkey
      CacheUsageLimits:
        DataStorage: {Maximum: !Ref CacheMaxGigabytes, Unit: GB}
        # A minimum can be set to 0, but not left out again.
        ECPUPerSecond: {Minimum: !Ref CacheMinimumEcpu}
      SecurityGroupIds: [!Ref ServiceGroup]
      SubnetIds: !If [OwnVpc, [!Ref SubnetA, !Ref SubnetB], !Ref SubnetIds]

  FunctionGroup:
    Type: AWS::EC2::SecurityGroup
    Condition: IsFull
    Properties:
      # A group that loses its last egress rule lets nothing out, and a rollback to a template without these rules would do that.
      # So whoever changes them beyond adding one changes this too, which makes a new group and leaves the old one to go back to.
      GroupDescription: Likes functions and their way out
      VpcId: !If [HasVpcId, !Ref VpcId, !Ref Vpc]
      SecurityGroupEgress:
        - {IpProtocol: "-1", CidrIp: 0.0.0.0/0}
        # It is there on both routes, so that functions keep IPv6 until they have changed over to the endpoint.
        - IpProtocol: tcp
          FromPort: 443
          ToPort: 443
          CidrIpv6: ::/0
          # DependsOn takes no condition, and this makes the functions wait for their addresses and route.
          Description: !If [OwnIpv6, !Sub "SQS, from ${SubnetAIpv6.Id} and ${SubnetBIpv6.Id} by ${Ipv6Route.CidrBlock}", SQS]
  ServiceGroup:
    Type: AWS::EC2::SecurityGroup
    Condition: IsFull
    Properties:
      # Another description makes another group, whose id renames the cache.
      GroupDescription: !If [OwnVpc, Likes cache and SQS endpoint, !Join [" ", [Likes cache in, !Join [" ", !Ref SubnetIds]]]]
      VpcId: !If [HasVpcId, !Ref VpcId, !Ref Vpc]
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 6379, ToPort: 6380, SourceSecurityGroupId: !Ref FunctionGroup}
        # SQS checks its callers itself. By address, functions keep their queue while their group is being replaced.
        - !If
          - OwnVpc
          - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.77.0.0/16}
          - {IpProtocol: tcp, FromPort: 443, ToPort: 443, SourceSecurityGroupId: !Ref FunctionGroup}
  Vpc:
    Type: AWS::EC2::VPC
    Condition: OwnVpc
    Properties: {CidrBlock: 10.77.0.0/16, EnableDnsSupport: true, EnableDnsHostnames: true}
  SubnetA:
    Type: AWS::EC2::Subnet
    Condition: OwnVpc
    Properties: {VpcId: !Ref Vpc, CidrBlock: 10.77.0.0/20, AvailabilityZone: !Select [0, !GetAZs ""]}
  SubnetB:
    Type: AWS::EC2::Subnet
    Condition: OwnVpc
    Properties: {VpcId: !Ref Vpc, CidrBlock: 10.77.16.0/20, AvailabilityZone: !Select [1, !GetAZs ""]}
  RouteTable:
    Type: AWS::EC2::RouteTable
    Condition: OwnVpc
    Properties: {VpcId: !Ref Vpc}
  SubnetARoutes:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Condition: OwnVpc
    Properties: {SubnetId: !Ref SubnetA, RouteTableId: !Ref RouteTable}
  SubnetBRoutes:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Condition: OwnVpc
    Properties: {SubnetId: !Ref SubnetB, RouteTableId: !Ref RouteTable}
  DynamoDbEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Condition: OwnVpc
    Properties:
      VpcId: !Ref Vpc
      VpcEndpointType: Gateway
      ServiceName: !Sub com.amazonaws.${AWS::Region}.dynamodb
      RouteTableIds: [!Ref RouteTable]
  SqsEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Condition: OwnSqsEndpoint
    Properties:
      VpcId: !Ref Vpc
      VpcEndpointType: Interface
      ServiceName: !Sub com.amazonaws.${AWS::Region}.sqs
      PrivateDnsEnabled: true
      SubnetIds: [!Ref SubnetA, !Ref SubnetB]
      SecurityGroupIds: [!Ref ServiceGroup]
  VpcIpv6:
    Type: AWS::EC2::VPCCidrBlock
    Condition: OwnIpv6
    Properties: {VpcId: !Ref Vpc, AmazonProvidedIpv6CidrBlock: true}
  SubnetAIpv6:
    Type: AWS::EC2::SubnetCidrBlock
    Condition: OwnIpv6
    DependsOn: VpcIpv6
    Properties: {SubnetId: !Ref SubnetA, Ipv6CidrBlock: !Select [0, !Cidr [!Select [0, !GetAtt Vpc.Ipv6CidrBlocks], 2, 64]]}
  SubnetBIpv6:
    Type: AWS::EC2::SubnetCidrBlock
    Condition: OwnIpv6
    DependsOn: VpcIpv6
    Properties: {SubnetId: !Ref SubnetB, Ipv6CidrBlock: !Select [1, !Cidr [!Select [0, !GetAtt Vpc.Ipv6CidrBlocks], 2, 64]]}
  Ipv6Gateway:
    Type: AWS::EC2::EgressOnlyInternetGateway
    Condition: OwnIpv6
    Properties: {VpcId: !Ref Vpc}
  Ipv6Route:
    Type: AWS::EC2::Route
    Condition: OwnIpv6
    Properties: {RouteTableId: !Ref RouteTable, DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: !Ref Ipv6Gateway}

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}
  AccessLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Retain
    Properties:
      # Under this prefix a group takes no room in the account's log resource policy.
      LogGroupName: !Sub /aws/vendedlogs/${AWS::StackName}/access
      RetentionInDays: !Ref LogRetentionDays

  AlarmTopic:
    Type: AWS::SNS::Topic
  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}
  GuardAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: "The budget's guard fails, or does not run. See GuardAlarm in docs/monitoring.md."
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref GuardFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      # Every run has a figure, so none means that it has stopped.
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]
  RequestRateAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Requests are above the expected rate. See RequestRateAlarm in docs/monitoring.md."
      Namespace: AWS/ApiGateway
      MetricName: Count
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: !Ref AlarmRequestsPerMinute
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  ErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: "Over 1% of requests fail. See ErrorsAlarm in docs/monitoring.md."
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Average
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.01
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  RedisLatencyAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Redis is slow. See RedisLatencyAlarm in docs/monitoring.md."
      Namespace: Likes
      MetricName: RedisLatency
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      ExtendedStatistic: p99
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: 50
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  RedisErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Redis is failing. See RedisErrorsAlarm in docs/monitoring.md."
      Namespace: Likes
      MetricName: RedisErrors
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  CacheThrottledAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "The cache refuses commands. See CacheThrottledAlarm in docs/monitoring.md."
      Namespace: AWS/ElastiCache
      MetricName: ThrottledCmds
      Dimensions: [{Name: clusterId, Value: !Ref Cache}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: "Likes wait too long to be stored. See QueueAgeAlarm in docs/monitoring.md."
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt LiveQueue.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: 360
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  BulkQueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "An import or a job has waited for 6 hours. See BulkQueueAgeAlarm in docs/monitoring.md."
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt BulkQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 21600
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: "Acknowledged likes are not stored. See DeadLettersAlarm in docs/monitoring.md."
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt LiveDeadQueue.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  BulkDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: "Part of an import or a job is not stored. See BulkDeadLettersAlarm in docs/monitoring.md."
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt BulkDeadQueue.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  DriftAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Over 1% of the counts checked were wrong. See DriftAlarm in docs/monitoring.md."
      Namespace: Likes
      MetricName: DriftRatio
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.01
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  UnreadableRowsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Reconcile met a row that it cannot read. See UnreadableRowsAlarm in docs/monitoring.md."
      Namespace: Likes
      MetricName: UnreadableRows
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  ReconcileMissingAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsFull
    Properties:
      AlarmDescription: "Reconcile has not finished a run for 30 minutes. See ReconcileMissingAlarm in docs/monitoring.md."
      Metrics:
        - {Id: finished, Expression: runs - failures}
        - Id: runs
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Invocations, Dimensions: [{Name: FunctionName, Value: !Ref ReconcileFunction}]}
            Stat: Sum
            Period: 900
        - Id: failures
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ReconcileFunction}]}
            Stat: Sum
            Period: 900
      EvaluationPeriods: 2
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      # A new alarm starts without data, which notifies nobody. Coming back to that state does.
      TreatMissingData: missing
      AlarmActions: [!Ref AlarmTopic]
      InsufficientDataActions: [!Ref AlarmTopic]
  IssuerKeysAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasRelayMetrics
    # Without a first figure it would fire at once.
    DependsOn: RelayKeys
    Properties:
      AlarmDescription: "An issuer's keys have not been fetched for 15 minutes. See IssuerKeysAlarm in docs/monitoring.md."
      Namespace: Likes
      MetricName: KeyFetchesFailed
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]
  RelayDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasRelay
    Properties:
      AlarmDescription: "A webhook has failed for a day. See RelayDeadLettersAlarm in docs/monitoring.md."
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt RelayDeadQueue.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: IsFull
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Requests by outcome", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Likes", "RequestsOK", "Stack", "${AWS::StackName}"],
            ["Likes", "RequestsAccepted", "Stack", "${AWS::StackName}"],
            ["Likes", "RequestsRefused", "Stack", "${AWS::StackName}"],
            ["Likes", "RequestsLimited", "Stack", "${AWS::StackName}"],
            ["Likes", "RequestsFailed", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Gateway latency (ms)", "region": "${AWS::Region}", "stat": "p99", "period": 60, "metrics": [
            ["AWS/ApiGateway", "Latency", "ApiId", "${Api}"],
            ["AWS/ApiGateway", "Latency", "ApiId", "${Api}", {"stat": "p50"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Redis latency (ms) and errors", "region": "${AWS::Region}", "stat": "p99", "period": 60, "metrics": [
            ["Likes", "RedisLatency", "Stack", "${AWS::StackName}"],
            ["Likes", "RedisLatency", "Stack", "${AWS::StackName}", {"stat": "p50"}],
            ["Likes", "RedisErrors", "Stack", "${AWS::StackName}", {"stat": "Sum", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Cache hit rate (%)", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            [{"expression": "100 * (hits + FILL(hot, 0)) / (hits + FILL(hot, 0) + misses)", "label": "hit rate", "id": "rate"}],
            ["Likes", "CacheHits", "Stack", "${AWS::StackName}", {"id": "hits", "visible": false}],
            ["Likes", "CacheMisses", "Stack", "${AWS::StackName}", {"id": "misses", "visible": false}],
            ["Likes", "HotHits", "Stack", "${AWS::StackName}", {"id": "hot", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "From acknowledgement to storage (ms)", "region": "${AWS::Region}", "stat": "p99", "period": 60, "metrics": [
            ["Likes", "StoreLag", "Stack", "${AWS::StackName}"],
            ["Likes", "StoreLag", "Stack", "${AWS::StackName}", {"stat": "p50"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Consumer", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Likes", "ChangesStored", "Stack", "${AWS::StackName}"],
            ["Likes", "MessagesFailed", "Stack", "${AWS::StackName}"],
            ["Likes", "Conflicts", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Queues and dead letters", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${LiveQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BulkQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${LiveDeadQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${BulkDeadQueue.QueueName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Drift and reconcile runs", "region": "${AWS::Region}", "stat": "Maximum", "period": 60, "metrics": [
            ["Likes", "DriftRatio", "Stack", "${AWS::StackName}"],
            ["Likes", "ReconcileRuns", "Stack", "${AWS::StackName}", {"stat": "Sum", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Blocks and rule hits", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Likes", "Blocks", "Stack", "${AWS::StackName}"],
            ["Likes", "RuleHits", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Webhooks and issuers' keys", "region": "${AWS::Region}", "stat": "Sum", "period": 60, "metrics": [
            ["Likes", "WebhooksSent", "Stack", "${AWS::StackName}"],
            ["Likes", "WebhooksFailed", "Stack", "${AWS::StackName}"],
            ["Likes", "KeyFetchesFailed", "Stack", "${AWS::StackName}"]]}}
        ]}

Outputs:
  Url:
    Description: The API's address, for LIKES_URL.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  Dashboard:
    Condition: IsFull
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards/dashboard/${Dashboard}
  AlarmTopic:
    Value: !Ref AlarmTopic
  FunctionLogs:
    Value: !Ref FunctionLogs
  ReconcileFunction:
    Value: !Ref ReconcileFunction
  EdgesTable:
    Value: !If [OwnEdges, !Ref EdgesTable, !Ref ExistingEdgesTable]
  CountersTable:
    Value: !If [OwnCounters, !Ref CountersTable, !Ref ExistingCountersTable]
  ChangeQueueUrl:
    Condition: HasChangeFeed
    Value: !Ref ChangeQueue
  ChangeQueueArn:
    Condition: HasChangeFeed
    Value: !GetAtt ChangeQueue.Arn
