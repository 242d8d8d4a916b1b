// Crows fly to a target, past a tower, and follow it when it moves: the Unity sample without Unity.

using System;
using System.Numerics;
using Muster;

using var world = new World(Ground.Endless, Axes.YUpLeft, seed: 1);
world.AddObstacle(Area.Box((0, 0), 8, 8), height: 30);
Group crows = world.AddGroup(GroupKind.Flock, new GroupOptions
{
    Count = 60,
    Area = Area.Circle((-50, 0), 10),
    Altitude = (8, 16),
    Speed = 9,
});

foreach (Vector3 target in new[] { new Vector3(50, 12, 0), new Vector3(-30, 12, 70) })
{
    crows.Go(target);
    double deadline = world.Time + 60;
    while (!crows.IsDone)
    {
        world.Step();
        if (world.Time > deadline)
        {
            Console.Error.WriteLine($"the crows never reached {target}");
            return 1;
        }
    }
    float distance = Vector3.Distance(Middle(world.Positions), target);
    Console.WriteLine($"after {world.Time:F1} s, {world.Count} crows circle {target}, {distance:F0} m from it");
}
return 0;

static Vector3 Middle(ReadOnlySpan<Vector3> points)
{
    Vector3 sum = Vector3.Zero;
    foreach (Vector3 point in points)
    {
        sum += point;
    }
    return sum / points.Length;
}
