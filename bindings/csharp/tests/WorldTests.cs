using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;
using static Muster.Tests.Program;

namespace Muster.Tests
{
    internal static class WorldTests
    {
        public static void EveryImportedFunctionExists() =>
            Marshal.PrelinkAll(typeof(World).Assembly.GetType("Muster.Native", throwOnError: true)!);

        public static void AWalkerArrivesInUnitysAxes()
        {
            using var world = new World(Ground.Size(20, 20), Axes.YUpLeft);
            Group one = world.AddGroup(GroupKind.Crowd, new GroupOptions { Name = "a \"ü\"\n", Radius = 0.25 });
            AgentId agent = one.AddAgent((1, 2));
            Expect(IsNear(world.Positions[0], 1, 0, 2) && world.Gaits[0] == Gait.Stand);
            one.Go((1, 5));
            world.Step(1);
            Expect(IsNear(world.Velocities[0], 0, 0, 1.4f) && world.Gaits[0] == Gait.Walk && world.Radii[0] == 0.25);
            AgentEvent arrival = Finish(one).Single();
            Expect(arrival.Kind == EventKind.Arrived && arrival.Agent == agent && arrival.Group.Equals(one));
            Expect(IsNear(arrival.At, 1, 0, 5, 0.5f) && Math.Abs(world.Headings[0] + 90) < 1 && arrival.Link is null);
            Expect((float)world.ExactPositions()[2] == world.Positions[0].Z && world.Ids[0] == agent);
            Expect(world.FindGroup("a \"ü\"\n").Name == "a \"ü\"\n" && world.Memberships[0] == one.Id);
        }

        public static void AGameMovesAndCommandsItsUnits()
        {
            using var world = new World(axes: Axes.YUp);
            Group pair = world.AddGroup(GroupKind.Crowd, new GroupOptions { Length = 1 });
            Group foes = world.AddGroup(GroupKind.Crowd);
            AgentId[] first = { pair.AddAgent((0, 0)) };
            AgentId second = pair.AddAgent((0, 4)), foe = foes.AddAgent((12, 2));
            world.SetTag(second, ulong.MaxValue);
            world.Push(first, new[] { new Vector3(1, 0, -1) });
            world.Lift(foe, (12, 3, 2));
            world.Step();
            Expect(IsNear(world.Positions[0], 1, 0, -1) && IsNear(world.PreviousPositions[0], 0, 0, 0));
            Expect(world.IsLifted(foe) && world.Tags[1] == ulong.MaxValue && world.Lengths[0] == 1 && world.Colours[0] == -1);
            world.SetDown(foe, (12, 2));
            foes.Pause();
            world.SetDesiredVelocities(first, new[] { new Vector3(0, 0, -0.5f) });
            world.AddDesiredVelocities(first, new[] { new Vector3(0.2f, 0, 0) });
            world.Step(1);
            Expect(IsNear(world.Velocities[0], 0.2f, 0, -0.5f, 0.01f) && world.IsPaused(foe));
            pair.Send((4, 0), new Tactics { Formation = Shape.Line() });
            pair.Send((20, 2), new Tactics { Queue = true }.StopFor(foes, 4));
            Expect(world.QueueLength(second) == 1);
            while (!world.Events().Any(it => it.Kind == EventKind.Sighted && it.Other == foe))
            {
                Expect(world.Time < 60);
                world.Step();
            }
            foes.Resume();
            foes.Order("act", new Words { ["action"] = "wave" });
            world.Step();
            Expect(world.ActionName(world.Actions[2]) == "wave" && world.ActionTimes[2] > 0);
        }

        public static void APieceExtendsALevel()
        {
            static Point[] Slab(double west, double east) =>
                new Point[] { (west, -2, 0), (east, -2, 0), (east, 2, 0), (west, -2, 0), (east, 2, 0), (west, 2, 0) };
            using World world = World.OnLevel(Slab(0, 4));
            Piece piece = world.AddPiece(Slab(3, 5));
            piece.Replace(Slab(3, 9));
            Expect(world.IsBaking);
            world.FinishBaking();
            Expect(IsNear(world.Nearest((7, 0)), 7, 0, 0));
            piece.Remove();
            Expect(!IsNear(world.Nearest((7, 0)), 7, 0, 0));
        }

        public static void EveryPropertyAndShapeIsAWordOfTheEngine()
        {
            var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            comma.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = comma;
            using var world = new World(Ground.Outline((-50, -50), (50, -50), (0, 80)));
            Group legion = world.AddGroup(GroupKind.Formation, new GroupOptions
            {
                Count = 3,
                At = (0, 0),
                Facing = 1e-7,
                Shape = Shape.Wedge(),
                Height = 1.5,
                Speed = 2,
                MaxSpeed = 3,
                Acceleration = 4,
                TurnRate = 200,
                Priority = -1,
                Yields = true,
                Spacing = 1.5,
                Stiffness = 2,
                Looseness = 0.1,
                Recovery = Recovery.Slots,
                ["climb"] = 0.2f,
            });
            Point[] corners = { (0, 0), (4, 0), (0, 4) };
            foreach (Shape shape in new[]
            {
                Shape.Block(2), Shape.Ring(), Shape.Disc(), Shape.Column(), Shape.Square(), Shape.Points(corners),
                Shape.Outline(corners), Shape.Text("I"), Shape.Line(),
            })
            {
                legion.Form(shape, facing: 0);
            }
            Finish(legion);
            Expect(world.Positions.ToArray().All(point => Math.Abs(point.X - world.Positions[0].X) < 0.5));
            Group wing = world.AddGroup(GroupKind.Formation);
            legion.Split(wing, 1, Part.Left);
            Expect(wing.Members().Length == 1 && world.Groups().Length == 2);
            wing.Merge(legion);
            Expect(legion.Members().Length == 3);
        }

        public static void SelectionsTakeOrders()
        {
            using var world = new World();
            Group all = world.AddGroup(GroupKind.Crowd, new GroupOptions { Positions = new Point[] { (0, 0), (0, 3) } });
            AgentId[] agents = all.Members();
            world.Select(agents[0]).Steer((1, 0));
            world.Select(agents[1]).Follow(agents[0], 1);
            world.Step(1);
            Expect(world.Positions[0].X > 0.5 && world.Positions[1].Y < 2.5);
            all.Halt();
            all.Set(new Settings { Speed = 3 });
            all.GoEach(new Point[] { (5, 0), (5, 3) });
            Expect(Finish(all).Count == 2 && world.Time < 4);
            world.Prepare(GroupKind.Crowd);
            world.SetPathBudget(100);
            Expect(!world.IsPathPending(agents[1]));
            world.Teleport(agents[1], (30, 0));
            world.Select().Remove();
            world.Select(world.AgentsNear((5, 0), 2)).Remove();
            Expect(world.Count == 1 && world.IndexOf(agents[1]) == 0 && IsNear(world.Positions[0], 30, 0, 0));
        }

        public static void DogsDriveAHerdAndGuardsPatrol()
        {
            using var world = new World();
            Group Add(GroupKind kind, int count, double x) =>
                world.AddGroup(kind, new GroupOptions { Count = count, At = (x, 0) });
            Group sheep = Add(GroupKind.Herd, 5, 0), dogs = Add(GroupKind.Crowd, 1, -20), guard = Add(GroupKind.Crowd, 1, 60);
            dogs.Drive(sheep, Area.Circle((20, 0), 5));
            guard.Patrol((60, 9), (69, 9), (60, 0));
            world.Step(1);
            Expect(world.Gaits[5] != Gait.Stand && world.Positions[6].Y > 0.5 && !dogs.IsDone);
            sheep.Set(new Settings { Jostle = 2, Fears = new[] { guard }, Fear = 4 });
            Add(GroupKind.Flock, 2, -90).Set(new Settings { View = 200, Leader = true, ["speed"] = (1, 2) });
            guard.Chase(sheep);
            world.Step(1);
            Expect(world.Velocities[6].X < -1);
        }

        public static void WaysFollowEdits()
        {
            using var world = new World(Ground.Size(20, 10));
            Group one = world.AddGroup(GroupKind.Crowd);
            AgentId agent = one.AddAgent((-4, 0));
            Obstacle wall = world.AddObstacle(Area.Box((0, 0), 2, 4));
            Expect(Math.Abs(world.FindPath((-4, 0), (4, 0), radius: 0.01)!.Length - 2 - 2 * Math.Sqrt(13)) < 0.05);
            Expect(IsNear(world.Raycast((-4, 0), (4, 0), one)?.Normal, -1, 0, 0));
            Expect(IsNear(world.Nearest((0.9, 0)), 1.3f, 0, 0) && world.Obstacles().Single().Equals(wall));
            wall.Replace(Area.Polygon((-1, -6), (1, -6), (1, 6), (-1, 6)));
            Expect(world.FindPath((-4, 0), (4, 0)) is null);
            Link link = world.AddLink((-2, 0), (2, 0), oneWay: true);
            one.Go((4, 0));
            Expect(world.CrossingOf(agent) is null && IsNear(world.RouteOf(agent).Points[^1], 4, 0, 0));
            Enumerable.Range(0, 3).ToList().ForEach(_ => world.Step(1));
            Expect(link.Equals(world.CrossingOf(agent)?.Link) && IsNear(world.CrossingOf(agent)?.To, 2, 0, 0));
            link.Remove();
            wall.Remove();
            Zone zone = world.AddZone(Area.Box((-3, 0), 1, 12), closedTo: new[] { one });
            Expect(world.FindPath((-5, 0), (4, 0), one) is null && world.FindPath((-5, 0), (4, 0)) != null);
            zone.Remove();
            Thrown<MusterException>(zone.Remove);
        }

        public static void ASceneInMemoryPlaysAndRollsBack()
        {
            using World world = Scene("duration = 1\nfps = 10\nground.size = [9, 9]\n"
                + "group = [{ name = 'a', kind = 'crowd', count = 5, at = [0, 0] }]\n"
                + "order = [{ group = 'a', go.to = [30, 0] }]");
            (byte[] saved, float start) = (world.Snapshot(), world.Positions[0].X);
            Expect(Enumerable.Range(0, 99).TakeWhile(_ => world.NextFrame()).Count() == 11);
            Expect(world.Warnings()[0].Line == 5 && world.Positions[0].X > start);
            ulong hash = world.StateHash();
            world.Restore(saved);
            Expect(world.Positions[0].X == start);
            Parallel.For(0, 30, _ => world.Step());
            Expect(world.StateHash() == hash);
            Expect(Thrown<MusterException>(() => world.Restore(saved.AsSpan(0, 99))).Cause.Contains("damaged"));
        }

        public static void MistakesAreExceptions()
        {
            MusterException fault = Thrown<MusterException>(() => Scene("duration = 1\nfsp = 2"));
            Expect(fault.File == "a.toml" && fault.Line == 2 && fault.Remedy.Contains("fps"));
            var world = new World();
            Thrown<MusterException>(() => world.AddGroup(GroupKind.Crowd, new GroupOptions { ["sped"] = 1 }));
            Thrown<MusterException>(() => world.AddGroup(GroupKind.Crowd, new GroupOptions { Speed = double.NaN }));
            Thrown<MusterException>(() => world.IndexOf(new AgentId(7)));
            Thrown<ArgumentException>(() => world.AddGroup(GroupKind.Crowd, new GroupOptions { ["at"] = new object() }));
            world.Dispose();
            Thrown<ObjectDisposedException>(() => world.Step());
            Thrown<ObjectDisposedException>(() => world.Positions.ToArray());
        }

        public static void SteppingAndReadingAllocateNothing()
        {
            using var world = new World();
            world.AddGroup(GroupKind.Crowd, new GroupOptions { Count = 9, At = (0, 0) }).Go((50, 0));
            long Allocated()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                world.Step();
                Expect(world.Positions.Length == world.Headings.Length && world.Events().Length == 0);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Expect(Allocated() > 0 && Allocated() == 0);
        }

        public static void LongColumnsAndListsOfEventsAreWhole()
        {
            using var world = new World();
            Group town = world.AddGroup(GroupKind.Crowd, new GroupOptions { Count = 37, At = (0, 0) });
            town.Go((0, 0), leave: 50);
            float[] exact = Array.ConvertAll(world.ExactPositions(), number => (float)number);
            Expect(world.Positions.ToArray().SelectMany(at => new[] { at.X, at.Y, at.Z }).SequenceEqual(exact));
            AgentId[] all = town.Members();
            world.Step();
            Expect(world.Events().Where(it => it.Kind == EventKind.Left).Select(it => it.Agent).SequenceEqual(all));
        }

        private static World Scene(string text) => World.Load(
            "a.toml", seed: 7, files: new Dictionary<string, byte[]> { ["a.toml"] = Encoding.UTF8.GetBytes(text) });

        private static List<AgentEvent> Finish(Party party)
        {
            var events = new List<AgentEvent>();
            do
            {
                party.World.Step();
                events.AddRange(party.World.Events());
                Expect(party.World.Time < 60);
            }
            while (!party.IsDone);
            return events;
        }
    }
}
