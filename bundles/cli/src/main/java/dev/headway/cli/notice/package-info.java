/** The command that tests notification channels. */
package dev.headway.cli.notice;
