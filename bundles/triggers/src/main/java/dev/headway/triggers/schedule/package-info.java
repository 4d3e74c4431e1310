/** Manages schedules, fires their ticks, and alerts on late ticks and missed deadlines. */
package dev.headway.triggers.schedule;
