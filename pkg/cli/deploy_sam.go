package cli

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"

	"github.com/likes/likes/pkg/internal/tool/samconfig"
)

const samGuide = "https://docs.aws.amazon.com/serverless-application-model/latest/developerguide/install-sam-cli.html"

// nextSteps go by what sam wrote as it failed. The first that matches is given, with the stack's name for STACK.
var nextSteps = []struct {
	cause *regexp.Regexp
	step  string
}{
	{
		regexp.MustCompile(`(?i)unable to locate credentials|security token included in the request is|token has expired|config profile .* could not be found`),
		"AWS has not been given credentials that work. Sign in with aws configure or aws sso login, or name a profile as likes deploy -- --profile NAME",
	},
	{
		regexp.MustCompile(`(?i)must specify a region|region .*(must be|is not) (set|specified)`),
		"No region is set. Run likes init --region with one, such as eu-west-1",
	},
	{
		regexp.MustCompile(`\bROLLBACK_COMPLETE`),
		"The stack could not be created, and the first CREATE_FAILED among its events says why. Mend that, remove what is left with sam delete --stack-name STACK, and deploy again",
	},
	{
		regexp.MustCompile(`Failed to create/update the stack`),
		"CloudFormation has gone back on the change, and the first event of STACK that FAILED says why. Mend that, and deploy again",
	},
	{regexp.MustCompile(``), "The cause is above. Mend that, and deploy again"},
}

func (c *console) runSam(file *samconfig.File, args []string) error {
	var complaint strings.Builder
	sam := exec.Command("sam", args...)
	sam.Stdin, sam.Stdout, sam.Stderr = c.in, c.out, io.MultiWriter(c.err, &complaint)
	err := sam.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("sam is not on the PATH; install the AWS SAM CLI, and run this again: %s", samGuide)
	}
	for _, next := range nextSteps {
		if err != nil && next.cause.MatchString(complaint.String()) {
			return fmt.Errorf("sam deploy ended with %w. %s", err, strings.ReplaceAll(next.step, "STACK", file.StackName))
		}
	}
	return err
}
