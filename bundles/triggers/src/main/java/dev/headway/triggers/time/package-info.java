/** Computes tick times from cron expressions and periods. */
package dev.headway.triggers.time;
