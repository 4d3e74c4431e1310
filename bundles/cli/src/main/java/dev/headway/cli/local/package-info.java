/** The commands that run or validate a project, or list job types, without a server. */
package dev.headway.cli.local;
