package rowfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	markup       = regexp.MustCompile(`^<[?!A-Za-z]`)
	sqlStatement = regexp.MustCompile(`(?i)^(INSERT INTO|CREATE TABLE|DROP TABLE|COPY \S+ .*FROM stdin|-- (MySQL|MariaDB|PostgreSQL|phpMyAdmin).* dump)`)
)

// foreign says what a file with no header is, if a line shows that it is no table.
func foreign(first, l line) error {
	switch text := strings.TrimSpace(l.text); {
	case l.number == first.number && strings.Contains(text, "\x00"):
		return errors.New("this is not text, or it is UTF-16 without a byte-order mark; save it as CSV in UTF-8")
	case l.number == first.number && markup.MatchString(text):
		return errors.New("this is XML or HTML; import reads tables and JSON Lines, so convert it to one of those")
	case sqlStatement.MatchString(text):
		return errors.New("this is an SQL dump; load it into its database, and dump the table with psql --csv or mysql --batch")
	case strings.HasPrefix(text, `{"`):
		return fmt.Errorf("line %d is no JSON, though line %d is; JSON Lines has no comments or titles, so remove what comes before", first.number, l.number)
	}
	return nil
}
