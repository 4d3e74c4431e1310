"""Starts the launcher. Every release of Python can parse this file, so one that is too old gets a clear message."""

import sys

if tuple(sys.version_info) < (3, 8):
    sys.exit("\036headway ERROR A job of type python needs Python 3.8 or later, and %s is %s. Set the key 'python'."
             % (sys.executable, sys.version.split()[0]))

import launch

launch.main()
