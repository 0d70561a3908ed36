package bench

// Dollars per million, in us-east-1.
const (
	gatewayPrice   = 1.00
	lambdaPrice    = 0.20
	sqsPrice       = 0.40
	writeUnitPrice = 0.625
	readUnitPrice  = 0.125
	ecpuPrice      = 0.0023
	tracePrice     = 5.00
	gbSecondPrice  = 13.3
	logBytePrice   = 0.50 / 1000
	sentBytePrice  = 0.09 / 1000
)

// Dollars a month for each, whatever the traffic.
const (
	cachePrice        = 6.00
	endpointZonePrice = 7.00
	dashboardPrice    = 3.00
	customMetricPrice = 0.30
	alarmMetricPrice  = 0.10
	// A poller of an empty queue asks every 20 seconds.
	pollerPrice = secondsPerMonth / 20 * sqsPrice / 1e6
)

// triggerCalls is what receiving and deleting a message in tens adds to its send.
const triggerCalls = 0.2

func (u usage) sqsDollars() float64 { return u.sqsCalls * (1 + triggerCalls) * sqsPrice }

func (u usage) dynamoDollars() float64 {
	return u.writeUnits*writeUnitPrice + u.readUnits*readUnitPrice
}

// storeDollars is what a million such usages cost in SQS, DynamoDB and Redis.
func (u usage) storeDollars() float64 { return u.sqsDollars() + u.dynamoDollars() + u.ecpu*ecpuPrice }

// dollarsPerMillion leaves out logs and Lambda's duration, which the bill adds.
func (u usage) dollarsPerMillion(requests float64) float64 {
	return gatewayPrice + lambdaPrice + u.storeDollars()/requests
}
