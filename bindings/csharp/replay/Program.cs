// Plays a scene as the programs in bindings/replay do, in C#.

using System;
using System.Diagnostics;
using System.IO;
using Muster;

using World world = World.Load(args[0]);
if (args.Length > 2 && args[2] != "")
{
    world.Restore(File.ReadAllBytes(args[2]));
}
var seconds = new double[int.Parse(args[1])];
for (int step = 0; step < seconds.Length; step++)
{
    long started = Stopwatch.GetTimestamp();
    world.Step();
    Trace.Assert(world.Positions.Length == world.Headings.Length);
    seconds[step] = Stopwatch.GetElapsedTime(started).TotalSeconds;
}
if (args.Length > 3)
{
    File.WriteAllBytes(args[3], world.Snapshot());
}
Array.ForEach(seconds, Console.WriteLine);
Console.WriteLine($"{world.StateHash():x16}");
