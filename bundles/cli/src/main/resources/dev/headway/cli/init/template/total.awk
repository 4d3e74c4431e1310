$3 !~ /^[0-9]+$/ { print "Error: " $3 " is not a number"; failed = 1; exit 1 }
{ sum += $3 }
END { if (!failed) print "Sold " sum + 0 " items (" stage ")" }
