package servers

import "errors"

// Set is one of each store.
type Set struct{ Redis, DynamoDB, SQS Server }

// Start starts the reference servers, or the embedded ones. SQS is embedded in both.
func Start(reference bool) (Set, error) {
	set := Set{SQS: EmbeddedAWS()}
	var redisErr, dynamoErr error
	if reference {
		set.Redis, redisErr = ReferenceRedis("")
		set.DynamoDB, dynamoErr = ReferenceDynamoDB()
	} else {
		set.Redis, redisErr = EmbeddedRedis()
		set.DynamoDB.URL = set.SQS.URL
	}
	err := errors.Join(redisErr, dynamoErr)
	if err != nil {
		set.Stop()
	}
	return set, err
}

// Stop stops them all.
func (s Set) Stop() {
	for _, server := range []Server{s.Redis, s.DynamoDB, s.SQS} {
		if server.Stop != nil {
			server.Stop()
		}
	}
}
