/** Creates the notices (mail, callbacks and channel messages) for changes to runs. */
package dev.headway.jobtracker.notice;
