// The reconcile function checks and mends the counts on a schedule.
package main

import "github.com/likes/likes/pkg/app"

func main() { app.Reconcile() }
