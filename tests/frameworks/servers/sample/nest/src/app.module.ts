import { Module } from "@nestjs/common";
import { RouterModule } from "@nestjs/core";
import { CatsController, HealthController, ReportsController, UsersController } from "./controllers";

@Module({ controllers: [UsersController] })
class AdminModule {}

@Module({})
class ReportsModule {
  static register() {
    return { module: ReportsModule, controllers: [ReportsController] };
  }
}

const shared = [HealthController];

@Module({
  imports: [AdminModule, ReportsModule.register(), RouterModule.register([{ path: "admin", module: AdminModule }])],
  controllers: [...shared, CatsController],
})
export class AppModule {}
